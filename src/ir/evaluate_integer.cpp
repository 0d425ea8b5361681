// Integer arithmetic and bits, by component. Results are wrapped to their kind afterwards.

#include <algorithm>
#include <bit>

#include "ir/evaluator.hpp"

namespace matiz::ir {
namespace {

uint32_t bitsIn(ScalarKind kind) {
  return kind == ScalarKind::AbstractInt ? 64 : 32;
}

uint64_t negate(int64_t value) {
  return 0 - static_cast<uint64_t>(value);
}

/// WGSL divides by one instead, where a division has no result.
int64_t usableDivisor(Evaluator& e, int64_t dividend, int64_t divisor) {
  const int64_t lowest = e.kind() == ScalarKind::AbstractInt ? INT64_MIN : INT32_MIN;
  const bool hasNoResult = divisor == 0 || (dividend == lowest && divisor == -1);
  e.faultIf(hasNoResult);
  return hasNoResult ? 1 : divisor;
}

int64_t shiftLeft(Evaluator& e, int64_t value, int64_t amount) {
  const uint32_t bits = bitsIn(e.kind());
  const bool isAbstractZero = e.kind() == ScalarKind::AbstractInt && value == 0;
  e.faultIf(amount >= bits && !isAbstractZero);
  amount %= bits;
  const int64_t shifted = wrapTo(e.kind(), static_cast<uint64_t>(value) << amount);
  e.faultIf(shifted >> amount != value);
  return shifted;
}

int64_t shiftRight(Evaluator& e, int64_t value, int64_t amount) {
  if (e.kind() == ScalarKind::AbstractInt) return value >> std::min<int64_t>(amount, 63);
  e.faultIf(amount >= 32);
  return value >> (amount % 32);
}

uint32_t reverseBits(uint32_t value) {
  uint32_t reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed = reversed << 1 | (value >> bit & 1);
  return reversed;
}

struct BitField {
  int64_t offset;
  int64_t count;

  uint64_t mask() const { return ((uint64_t{1} << count) - 1) << offset; }
};

/// The field that the last two operands name, cut to fit a word.
BitField fieldOf(Evaluator& e) {
  const int64_t offset = e.integer(e.operands.size() - 2, 0);
  const int64_t count = e.integer(e.operands.size() - 1, 0);
  e.faultIf(offset + count > 32);
  const int64_t start = std::min<int64_t>(offset, 32);
  return {start, std::min(count, 32 - start)};
}

uint64_t extractBits(Evaluator& e, uint32_t word) {
  const BitField field = fieldOf(e);
  const uint64_t bits = (word & field.mask()) >> field.offset;
  if (e.kind() == ScalarKind::Uint || field.count == 0) return bits;
  const uint64_t sign = uint64_t{1} << (field.count - 1);
  return (bits ^ sign) - sign;
}

uint64_t insertBits(Evaluator& e, uint32_t word, uint64_t inserted) {
  const BitField field = fieldOf(e);
  return (word & ~field.mask()) | (inserted << field.offset & field.mask());
}

std::optional<uint64_t> integerComponent(Evaluator& e, size_t i) {
  const int64_t a = e.integer(0, i);
  const int64_t b = e.operands.size() > 1 ? e.integer(1, i) : 0;
  const auto word = static_cast<uint32_t>(a);
  switch (e.operation.op) {
    case Op::Negate: return negate(a);
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply: return e.combine(e.operation.op, a, b);
    case Op::Divide: return a / usableDivisor(e, a, b);
    case Op::Remainder: return a % usableDivisor(e, a, b);
    case Op::Abs: return a < 0 ? negate(a) : a;
    case Op::Sign: return std::clamp<int64_t>(a, -1, 1);
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::Clamp:
      e.faultIf(b > e.integer(2, i));
      return std::min(std::max(a, b), e.integer(2, i));

    case Op::Complement: return ~a;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::ShiftLeft: return shiftLeft(e, a, b);
    case Op::ShiftRight: return shiftRight(e, a, b);
    case Op::CountOneBits: return std::popcount(word);
    case Op::CountLeadingZeros: return std::countl_zero(word);
    case Op::CountTrailingZeros: return std::countr_zero(word);
    case Op::FirstLeadingBit: return 31 - std::countl_zero(a < 0 ? ~word : word);
    case Op::FirstTrailingBit: return word == 0 ? -1 : std::countr_zero(word);
    case Op::ReverseBits: return reverseBits(word);
    case Op::ExtractBits: return extractBits(e, word);
    case Op::InsertBits: return insertBits(e, word, b);
    default: return std::nullopt;
  }
}

}  // namespace

bool evaluateInteger(Evaluator& e) {
  for (size_t i = 0; i < e.resultType().width; ++i) {
    const std::optional<uint64_t> value = integerComponent(e, i);
    if (!value) return false;
    e.giveInteger(*value);
  }
  return true;
}

}  // namespace matiz::ir
