// What lanes compute, as functions of vectors. Highway includes this once for each instruction set.
//
// Each uses only operations that IEEE 754 defines to the bit, so that no result depends on the
// processor. The polynomials are minimax fits, good to 1e-7, which is better than GPUs promise.

#if defined(MATIZ_SIM_MATHS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MATIZ_SIM_MATHS_INL
#undef MATIZ_SIM_MATHS_INL
#else
#define MATIZ_SIM_MATHS_INL
#endif

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include <hwy/highway.h>

#include "sim/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kGroupLanes> kFloats;
constexpr hn::CappedTag<int32_t, kGroupLanes> kInts;
constexpr hn::CappedTag<uint32_t, kGroupLanes> kUints;
constexpr uint32_t kVectorLanes = hn::MaxLanes(kFloats);
using Floats = decltype(hn::Zero(kFloats));
using Ints = decltype(hn::Zero(kInts));
using Uints = decltype(hn::Zero(kUints));

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
/// Adding it rounds a small float to an integer, which then stands in the sum's low bits.
constexpr float kRounder = 0x1.8p23F;

HWY_INLINE Floats all(float value) {
  return hn::Set(kFloats, value);
}

/// a * b + c, rounded once on every processor.
HWY_INLINE Floats multiplyAdd(Floats a, Floats b, Floats c) {
#if HWY_NATIVE_FMA
  return hn::MulAdd(a, b, c);
#else
  std::array<std::array<float, kVectorLanes>, 3> lanes{};
  hn::StoreU(a, kFloats, lanes[0].data());
  hn::StoreU(b, kFloats, lanes[1].data());
  hn::StoreU(c, kFloats, lanes[2].data());
  for (size_t i = 0; i < kVectorLanes; ++i)
    lanes[0][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
  return hn::LoadU(kFloats, lanes[0].data());
#endif
}

/// c - a * b
HWY_INLINE Floats subtractProduct(Floats a, Floats b, Floats c) {
#if HWY_NATIVE_FMA
  return hn::NegMulAdd(a, b, c);
#else
  return multiplyAdd(hn::Neg(a), b, c);
#endif
}

/// Its coefficients start at the highest power.
template <class... Rest>
HWY_INLINE Floats polynomial(Floats x, float first, Rest... rest) {
  Floats sum = all(first);
  ((sum = multiplyAdd(sum, x, all(rest))), ...);
  return sum;
}

// As on a GPU, a NaN loses to a number.
HWY_INLINE Floats minimum(Floats a, Floats b) {
  return hn::IfThenElse(hn::Or(hn::Lt(a, b), hn::IsNaN(b)), a, b);
}
HWY_INLINE Floats maximum(Floats a, Floats b) {
  return hn::IfThenElse(hn::Or(hn::Gt(a, b), hn::IsNaN(b)), a, b);
}
HWY_INLINE Floats clamp(Floats x, Floats low, Floats high) {
  const Floats above = hn::IfThenElse(hn::Gt(x, low), x, low);
  return hn::IfThenElse(hn::Lt(high, above), high, above);
}

HWY_INLINE Floats smoothstep(Floats from, Floats to, Floats x) {
  const Floats t = clamp((x - from) / (to - from), all(0), all(1));
  return t * t * subtractProduct(all(2), t, all(3));
}

/// An angle as a whole number of half turns, and a rest within a quarter turn.
struct HalfTurns {
  Floats rest;
  Floats sign;  ///< Negative zero where the number is odd.
};

HWY_INLINE HalfTurns halfTurnsOf(Floats angle) {
  constexpr float kPiRest = -8.74227766e-8F;
  const Floats shifted = multiplyAdd(angle, all(1 / kPi), all(kRounder));
  const Floats count = shifted - all(kRounder);
  const Floats rest = subtractProduct(count, all(kPiRest), subtractProduct(count, all(kPi), angle));
  // Past ten million, floats are too far apart to have a phase.
  return {hn::IfThenZeroElse(hn::Gt(hn::Abs(rest), all(2)), rest),
          hn::BitCast(kFloats, hn::ShiftLeft<31>(hn::BitCast(kUints, shifted)))};
}

HWY_INLINE Floats sine(Floats angle) {
  const auto [x, sign] = halfTurnsOf(angle);
  const Floats squared = x * x;
  const Floats tail =
      polynomial(squared, 2.60893195e-6F, -1.98111124e-4F, 8.33308816e-3F, -0.166666605F);
  const Floats value = multiplyAdd(tail * squared, x, x);
  // Rounding may overshoot, and asin(sin(x)) is no hazard.
  const auto overshoots = hn::Gt(hn::Abs(value), all(1));
  return hn::Xor(hn::IfThenElse(overshoots, hn::CopySignToAbs(all(1), x), value), sign);
}

HWY_INLINE Floats cosine(Floats angle) {
  const auto [x, sign] = halfTurnsOf(angle);
  return hn::Xor(
      polynomial(x * x, 2.31943769e-5F, -1.38559267e-3F, 4.16639894e-2F, -0.499999323F, 1.0F),
      sign);
}

HWY_INLINE Floats arcTangent(Floats y, Floats x) {
  const Floats rise = hn::Abs(y);
  const Floats run = hn::Abs(x);
  const auto isSteep = hn::Gt(rise, run);
  const Floats longer = hn::IfThenElse(isSteep, rise, run);
  const Floats shorter = hn::IfThenElse(isSteep, run, rise);
  const Floats slope = hn::IfThenElse(hn::Eq(longer, all(0)), shorter, shorter / longer);
  const Floats squared = slope * slope;
  const Floats tail = polynomial(squared, -4.90965455e-3F, 2.50347672e-2F, -6.06088613e-2F,
                                 9.99539454e-2F, -0.140503554F, 0.199756052F, -0.333324629F);
  Floats angle = multiplyAdd(tail * squared, slope, slope);
  angle = hn::IfThenElse(isSteep, all(kPi / 2) - angle, angle);
  angle = hn::IfThenElse(hn::Lt(x, all(0)), all(kPi) - angle, angle);
  return hn::CopySignToAbs(angle, y);
}

HWY_INLINE Floats exponential2(Floats x) {
  const Floats shifted = x + all(kRounder);
  const Floats fraction = polynomial(x - (shifted - all(kRounder)), 1.32647198e-3F, 9.67151315e-3F,
                                     5.55073377e-2F, 0.240222421F, 0.693146978F, 1.0F);
  const Uints exponent = hn::ShiftLeft<23>(hn::BitCast(kUints, shifted));
  const Floats value = hn::BitCast(kFloats, hn::BitCast(kUints, fraction) + exponent);
  // The sum is infinity for a large x, and NaN for NaN.
  const Floats bounded = hn::IfThenElse(hn::Lt(x, all(128)), value, x + all(kInfinity));
  return hn::IfThenZeroElse(hn::Lt(x, all(-126)), bounded);
}

HWY_INLINE Floats logarithm2(Floats x) {
  // Splits off a power of two so that the rest lies between the roots of a half and of two.
  const Ints rootOfHalf = hn::Set(kInts, 0x3F3504F3);
  const Ints exponent = hn::ShiftRight<23>(hn::BitCast(kInts, x) - rootOfHalf);
  const Floats rest = hn::BitCast(kFloats, hn::BitCast(kInts, x) - hn::ShiftLeft<23>(exponent));
  const Floats t = (rest - all(1)) / (rest + all(1));
  const Floats value =
      multiplyAdd(t, polynomial(t * t, 0.431750052F, 0.576713772F, 0.961798854F, 2.88539008F),
                  hn::ConvertTo(kFloats, exponent));
  const Floats tiny = hn::IfThenElse(hn::Lt(x, all(0)), hn::NaN(kFloats), all(-kInfinity));
  return hn::IfThenElse(hn::Lt(x, all(std::numeric_limits<float>::min())), tiny,
                        hn::IfThenElse(hn::Lt(x, all(kInfinity)), value, x));
}

/// Saturates at the outermost integers that a float can hold too. A NaN gives 0.
HWY_INLINE Ints floatToInt(Floats x) {
  const Floats number = hn::IfThenZeroElse(hn::IsNaN(x), x);
  return hn::ConvertTo(kInts, clamp(number, all(-0x1p31F), all(0x1.fffffep30F)));
}

HWY_INLINE Uints floatToUint(Floats x) {
  const Floats bounded = clamp(x, all(0), all(0x1.fffffep31F));
  // The upper half of the range has the bits of the negative ints.
  const Floats wrapped =
      hn::IfThenElse(hn::Lt(bounded, all(0x1p31F)), bounded, bounded - all(0x1p32F));
  return hn::BitCast(kUints, hn::ConvertTo(kInts, wrapped));
}

HWY_INLINE Floats uintToFloat(Uints x) {
  const Floats high = hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::ShiftRight<16>(x)));
  const Floats low =
      hn::ConvertTo(kFloats, hn::BitCast(kInts, hn::And(x, hn::Set(kUints, 0xFFFF))));
  return multiplyAdd(high, all(0x1p16F), low);
}

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
