// Operations that move scalars about, or change their kind.

#include <algorithm>
#include <cmath>

#include "base/half.hpp"
#include "ir/evaluator.hpp"

namespace matiz::ir {
namespace {

/// The part of the first operand that starts at scalar `first`.
void givePart(Evaluator& e, size_t first) {
  const auto part =
      std::span(e.operands[0]->scalars).subspan(first, e.types.scalarCount(e.operation.type));
  e.result.value.scalars.assign(part.begin(), part.end());
}

void member(Evaluator& e) {
  size_t first = 0;
  for (uint32_t i = 0; i < e.operation.immediate; ++i) {
    first += e.types.scalarCount(e.operandType(0).members[i].type);
  }
  givePart(e, first);
}

void index(Evaluator& e) {
  const int64_t asked = e.integer(1, 0);
  const int64_t given = std::clamp<int64_t>(asked, 0, e.operandType(0).count - 1);
  e.faultIf(given != asked);
  givePart(e, static_cast<size_t>(given) * e.types.scalarCount(e.operation.type));
}

void construct(Evaluator& e) {
  Scalars& scalars = e.result.value.scalars;
  for (const Constant* part : e.operands) {
    scalars.insert(scalars.end(), part->scalars.begin(), part->scalars.end());
  }
  if (e.resultType().kind == TypeKind::Vector) scalars.resize(e.resultType().width, e.scalar(0, 0));
}

/// Saturates as WGSL does: at the outermost integers that the float type can hold too.
int64_t truncate(double value, ScalarKind from, ScalarKind to) {
  if (std::isnan(value)) return 0;
  double past = 0x1p63;
  if (to != ScalarKind::AbstractInt) past = to == ScalarKind::Int ? 0x1p31 : 0x1p32;
  double highest = std::nextafter(past, 0.0);
  if (from == ScalarKind::Float) highest = std::nextafter(static_cast<float>(past), 0.0F);
  if (from == ScalarKind::Half) highest = 65504;
  const double lowest = from == ScalarKind::Half ? -highest : -past;
  return static_cast<int64_t>(std::clamp(value, to == ScalarKind::Uint ? 0 : lowest, highest));
}

void convert(Evaluator& e, Scalar value) {
  const ScalarKind from = e.kind();
  const ScalarKind to = e.resultType().scalar;
  if (to == ScalarKind::Bool) {
    e.giveInteger(isFloat(from) ? value.asFloat() != 0 : value.asInt() != 0);
  } else if (isFloat(from) && isFloat(to)) {
    e.giveReal(value.asFloat());
  } else if (isFloat(from)) {
    e.giveInteger(truncate(value.asFloat(), from, to));
  } else if (to == ScalarKind::Float) {
    e.giveReal(static_cast<float>(value.asInt()));  // Through a double it would round twice.
  } else if (isFloat(to)) {
    e.giveReal(static_cast<double>(value.asInt()));
  } else {
    e.faultIf(from == ScalarKind::AbstractInt && wrapTo(to, value.bits) != value.asInt());
    e.giveInteger(value.bits);
  }
}

/// Word `i` of the first operand as memory holds it.
uint32_t wordOf(const Evaluator& e, size_t i) {
  if (e.kind() == ScalarKind::Half) {
    return toHalf(e.real(0, 2 * i)) | uint32_t{toHalf(e.real(0, (2 * i) + 1))} << 16;
  }
  if (isFloat(e.kind())) return std::bit_cast<uint32_t>(static_cast<float>(e.real(0, i)));
  return static_cast<uint32_t>(e.integer(0, i));
}

void bitcast(Evaluator& e) {
  const Type& to = e.resultType();
  if (e.operation.type == e.operands[0]->type) return givePart(e, 0);
  for (size_t i = 0; i < to.width; ++i) {
    if (to.scalar == ScalarKind::Half) {
      e.giveReal(fromHalf(static_cast<uint16_t>(wordOf(e, i / 2) >> (i % 2 * 16))));
    } else if (isFloat(to.scalar)) {
      e.giveReal(std::bit_cast<float>(wordOf(e, i)));
    } else {
      e.giveInteger(wordOf(e, i));
    }
  }
}

}  // namespace

bool evaluateShape(Evaluator& e) {
  switch (e.operation.op) {
    case Op::Let: givePart(e, 0); break;
    case Op::Member: member(e); break;
    case Op::Index: index(e); break;
    case Op::Construct: construct(e); break;
    case Op::Bitcast: bitcast(e); break;
    case Op::Convert:
      for (const Scalar value : e.operands[0]->scalars) convert(e, value);
      break;
    case Op::Swizzle: {
      const Swizzle swizzle = e.operation.swizzle();
      for (uint32_t i = 0; i < swizzle.size(); ++i) e.give(e.scalar(0, swizzle[i]));
      break;
    }
    default: return false;
  }
  return true;
}

}  // namespace matiz::ir
