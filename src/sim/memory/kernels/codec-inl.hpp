// One channel of a vector of texels, to and from its bits. Highway includes this once for each
// instruction set.

#if defined(MATIZ_SIM_MEMORY_CODEC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MATIZ_SIM_MEMORY_CODEC_INL
#undef MATIZ_SIM_MEMORY_CODEC_INL
#else
#define MATIZ_SIM_MEMORY_CODEC_INL
#endif

#include <bit>
#include <cstdint>

#include <hwy/highway.h>

#include "sim/lanes.hpp"
#include "sim/memory/kernels/layout.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kGroupLanes> kF;
constexpr hn::RebindToSigned<decltype(kF)> kI;
constexpr hn::RebindToUnsigned<decltype(kF)> kU;
constexpr uint32_t kWidth = hn::MaxLanes(kF);

using Floats = hn::Vec<decltype(kF)>;
using Ints = hn::Vec<decltype(kI)>;
using FloatMask = hn::Mask<decltype(kF)>;
using IntMask = hn::Mask<decltype(kI)>;

HWY_INLINE Floats floats(float value) {
  return Set(kF, value);
}
HWY_INLINE Ints ints(uint32_t value) {
  return Set(kI, static_cast<int32_t>(value));
}
HWY_INLINE Ints loadInts(const Word* words) {
  return BitCast(kI, LoadU(kU, words));
}
HWY_INLINE Floats loadFloats(const Word* words) {
  return BitCast(kF, LoadU(kU, words));
}
template <class Vector>
HWY_INLINE void storeWords(Vector vector, Word* words) {
  StoreU(BitCast(kU, vector), kU, words);
}
HWY_INLINE Ints shiftDown(Ints value, int bits) {
  return BitCast(kI, ShiftRightSame(BitCast(kU, value), bits));
}

/// NaN gives `low`. Only the Max of x86 does that by itself.
HWY_INLINE Floats limit(Floats value, float low, float high) {
#if HWY_ARCH_X86 && HWY_TARGET < HWY_EMU128
  return Min(Max(value, floats(low)), floats(high));
#else
  return Min(IfThenElse(Gt(value, floats(low)), value, floats(low)), floats(high));
#endif
}
HWY_INLINE Ints floorToInt(Floats value) {
  return ConvertTo(kI, Floor(value));
}

HWY_INLINE Ints unsignedField(const Field& field, Ints word) {
  return And(shiftDown(word, field.shift), ints(field.mask()));
}
HWY_INLINE Ints signedField(const Field& field, Ints word) {
  return ShiftRightSame(ShiftLeftSame(word, 32 - field.bits - field.shift), 32 - field.bits);
}

constexpr uint32_t kFloatInfinity = 0x7F800000;
/// Between the exponent biases of a float and a small float, in a float's exponent field.
constexpr uint32_t kBiasDifference = (127 - 15) << 23;

HWY_INLINE int fractionBits(const Field& field) {
  return field.bits == 16 ? 10 : field.bits - 5;
}

HWY_INLINE Floats decodeSmallFloat(const Field& field, Ints bits) {
  const int fraction = fractionBits(field);
  const Ints magnitude = And(bits, ints((32 << fraction) - 1));
  const Ints aligned = ShiftLeftSame(magnitude, 23 - fraction);
  const auto step = std::bit_cast<float>((127 - 14 - fraction) << 23);
  const Ints subnormal = BitCast(kI, Mul(ConvertTo(kF, magnitude), floats(step)));
  Ints value = Add(aligned, ints(kBiasDifference));
  value = IfThenElse(Lt(magnitude, ints(1 << fraction)), subnormal, value);
  value = IfThenElse(Lt(magnitude, ints(31 << fraction)), value, Or(aligned, ints(kFloatInfinity)));
  return BitCast(kF, Or(value, hn::ShiftLeft<16>(And(bits, ints(0x8000)))));
}

/// Rounds to the nearest, with ties to even.
HWY_INLINE Ints encodeSmallFloat(const Field& field, Floats value) {
  const int fraction = fractionBits(field);
  const int dropped = 23 - fraction;
  const Ints infinity = ints(31 << fraction);
  const Ints bits = BitCast(kI, value);
  const Ints magnitude = And(bits, ints(INT32_MAX));
  const Ints finite = Min(magnitude, ints(kFloatInfinity));
  // Floats near this power of two are as far apart as the subnormals, so adding it rounds.
  const Ints magic = ints((127 - 14 + dropped) << 23);
  const Ints subnormal = Sub(BitCast(kI, Add(BitCast(kF, finite), BitCast(kF, magic))), magic);
  const Ints half = Add(ints((1 << (dropped - 1)) - 1), And(shiftDown(finite, dropped), ints(1)));
  const Ints normal = shiftDown(Add(Sub(finite, ints(kBiasDifference)), half), dropped);
  Ints small = IfThenElse(Lt(finite, ints((127 - 14) << 23)), subnormal, Min(normal, infinity));
  if (field.bits == 16) {
    small = Or(small, And(shiftDown(bits, 16), ints(0x8000)));
  } else {
    small = IfThenElse(Eq(finite, ints(kFloatInfinity)), small, Min(small, Sub(infinity, ints(1))));
    small = IfThenZeroElse(Lt(bits, Zero(kI)), small);
  }
  return IfThenElse(Gt(magnitude, ints(kFloatInfinity)), ints(63 << (fraction - 1)), small);
}

/// `value` is not negative.
HWY_INLINE Ints roundHalfUp(Floats value) {
  // Larger floats are whole already, and adding a half would round them.
  return ConvertTo(kI, Add(value, IfThenElseZero(Lt(value, floats(0x1p23F)), floats(0.5F))));
}

HWY_INLINE Ints encodeSrgb(Floats value) {
  const SrgbTables& tables = srgbTables();
  const Floats linear = limit(value, 0, 1);
  const Ints cell = ConvertTo(kI, Mul(linear, floats(SrgbTables::kCells)));
  const Ints code = GatherIndex(kI, tables.codeAtCell.data(), cell);
  const FloatMask isNext = Ge(linear, GatherIndex(kF, tables.nextCodeFrom.data(), code));
  return Add(code, IfThenElseZero(RebindMask(kI, isNext), ints(1)));
}

/// The channel in `word`. An integer's bits are returned as they are.
HWY_INLINE Floats decode(const Field& field, Ints word) {
  using enum Field::Kind;
  switch (field.kind) {
    case Unorm: return Div(ConvertTo(kF, unsignedField(field, word)), floats(field.mask()));
    case Snorm:
      return Max(Div(ConvertTo(kF, signedField(field, word)), floats(field.mask() >> 1)),
                 floats(-1));
    case Srgb: return GatherIndex(kF, srgbTables().linear.data(), unsignedField(field, word));
    case SmallFloat: return decodeSmallFloat(field, unsignedField(field, word));
    case Uint: return BitCast(kF, unsignedField(field, word));
    case Sint: return BitCast(kF, signedField(field, word));
    default: return BitCast(kF, word);
  }
}

/// The reverse, in the lowest bits. A negative number leaves ones above them.
HWY_INLINE Ints encode(const Field& field, Floats value) {
  using enum Field::Kind;
  const uint32_t mostSigned = field.mask() >> 1;
  switch (field.kind) {
    case Unorm: return roundHalfUp(Mul(limit(value, 0, 1), floats(field.mask())));
    case Snorm: {
      const Ints magnitude = roundHalfUp(Mul(limit(Abs(value), 0, 1), floats(mostSigned)));
      return IfThenElse(RebindMask(kI, Lt(value, Zero(kF))), Neg(magnitude), magnitude);
    }
    case Srgb: return encodeSrgb(value);
    case SmallFloat: return encodeSmallFloat(field, value);
    case Uint: return BitCast(kI, Min(BitCast(kU, value), Set(kU, field.mask())));
    case Sint: return Min(Max(BitCast(kI, value), ints(~mostSigned)), ints(mostSigned));
    default: return BitCast(kI, value);
  }
}

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
