// Vectors of floats to and from the fields of one uint. Component 0 has the lowest bits.

#include <algorithm>
#include <cmath>

#include "base/half.hpp"
#include "ir/evaluator.hpp"

namespace matiz::ir {
namespace {

struct FieldFormat {
  Encoding encoding;
  uint32_t bits;

  uint32_t mask() const { return (1U << bits) - 1; }
  /// The field that stands for 1.0.
  double one() const { return encoding == Encoding::Snorm ? mask() / 2 : mask(); }
};

uint32_t encode(Evaluator& e, FieldFormat format, double value) {
  if (format.encoding == Encoding::Float) return toHalf(e.rounded(value, ScalarKind::Half));
  const double lowest = format.encoding == Encoding::Snorm ? -1 : 0;
  const double clamped = std::fmin(std::fmax(value, lowest), 1);
  const auto field = static_cast<int32_t>(std::floor(0.5 + (format.one() * clamped)));
  return static_cast<uint32_t>(field) & format.mask();
}

double decode(FieldFormat format, uint32_t field) {
  if (format.encoding == Encoding::Float) return fromHalf(static_cast<uint16_t>(field));
  const double value = field > format.one() ? field - (format.mask() + 1.0) : field;
  return std::max(value / format.one(), -1.0);
}

void pack(Evaluator& e, FieldFormat format) {
  uint32_t word = 0;
  for (size_t i = 0; i < e.size(); ++i) {
    word |= encode(e, format, e.real(0, i)) << (i * format.bits);
  }
  e.giveInteger(word);
}

void unpack(Evaluator& e, FieldFormat format) {
  const auto word = static_cast<uint32_t>(e.integer(0, 0));
  for (uint32_t shift = 0; shift < 32; shift += format.bits) {
    e.giveReal(decode(format, word >> shift & format.mask()));
  }
}

}  // namespace

bool evaluatePacking(Evaluator& e) {
  switch (e.operation.op) {
    case Op::PackSnorm2x16: pack(e, {Encoding::Snorm, 16}); break;
    case Op::PackUnorm2x16: pack(e, {Encoding::Unorm, 16}); break;
    case Op::PackHalf2x16: pack(e, {Encoding::Float, 16}); break;
    case Op::PackSnorm4x8: pack(e, {Encoding::Snorm, 8}); break;
    case Op::PackUnorm4x8: pack(e, {Encoding::Unorm, 8}); break;
    case Op::UnpackSnorm2x16: unpack(e, {Encoding::Snorm, 16}); break;
    case Op::UnpackUnorm2x16: unpack(e, {Encoding::Unorm, 16}); break;
    case Op::UnpackHalf2x16: unpack(e, {Encoding::Float, 16}); break;
    case Op::UnpackSnorm4x8: unpack(e, {Encoding::Snorm, 8}); break;
    case Op::UnpackUnorm4x8: unpack(e, {Encoding::Unorm, 8}); break;
    default: return false;
  }
  return true;
}

}  // namespace matiz::ir
