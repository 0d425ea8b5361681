#pragma once

// What lanes compute one at a time, because shaders seldom ask for it or vectors cannot do it.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "base/half.hpp"

namespace matiz::sim::scalar {

/// WGSL divides by one instead, where a division has no result.
inline int32_t usable(int32_t dividend, int32_t divisor) {
  return divisor == 0 || (dividend == INT32_MIN && divisor == -1) ? 1 : divisor;
}
inline int32_t intDivide(int32_t a, int32_t b) {
  return a / usable(a, b);
}
inline int32_t intRemainder(int32_t a, int32_t b) {
  return a % usable(a, b);
}
inline uint32_t uintDivide(uint32_t a, uint32_t b) {
  return a / std::max(b, 1U);
}
inline uint32_t uintRemainder(uint32_t a, uint32_t b) {
  return a % std::max(b, 1U);
}

inline int32_t countOnes(uint32_t a) {
  return std::popcount(a);
}
inline int32_t countLeadingZeros(uint32_t a) {
  return std::countl_zero(a);
}
inline int32_t countTrailingZeros(uint32_t a) {
  return std::countr_zero(a);
}
inline uint32_t reverseBits(uint32_t a) {
  uint32_t mask = UINT32_MAX;
  for (uint32_t half = 16; half != 0; half /= 2) {
    mask ^= mask << half;
    a = (a >> half & mask) | (a & mask) << half;
  }
  return a;
}
inline uint32_t fieldMask(uint32_t offset, uint32_t count) {
  const uint64_t ones = (uint64_t{1} << std::min(count, 32U)) - 1;
  return static_cast<uint32_t>(ones << std::min(offset, 32U));
}

inline float timesPowerOfTwo(float x, int32_t exponent) {
  return std::ldexp(x, exponent);
}
inline float fractionOf(float x) {
  int exponent = 0;
  return std::frexp(x, &exponent);
}
inline int32_t exponentOf(float x) {
  return x == 0 || !std::isfinite(x) ? 0 : std::ilogb(x) + 1;
}
inline uint32_t floatToHalfBits(float x) {
  return toHalf(x);
}
inline float halfBitsToFloat(uint32_t bits) {
  return static_cast<float>(fromHalf(static_cast<uint16_t>(bits)));
}

}  // namespace matiz::sim::scalar
