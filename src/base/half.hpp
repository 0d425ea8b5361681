#pragma once

// IEEE 754 binary16: a sign, five bits of exponent and ten of fraction.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace matiz {

/// The bits of the nearest half, with ties to even. From 65520 on that is infinity.
inline uint16_t toHalf(double value) {
  const uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  const double magnitude = std::abs(value);
  if (std::isnan(value)) return static_cast<uint16_t>(sign | 0x7E00);
  if (magnitude >= 65520) return static_cast<uint16_t>(sign | 0x7C00);
  // Subnormals are spaced like the lowest normals. Next to 2^(exponent + 42), doubles are as far
  // apart as halves are here, so one addition rounds and leaves the significand in the low bits.
  const uint64_t biased = std::bit_cast<uint64_t>(std::max(magnitude, 0x1p-14)) >> 52;
  const double sum = magnitude + std::bit_cast<double>((biased + 42) << 52);
  const auto significand = static_cast<uint32_t>(std::bit_cast<uint64_t>(sum));
  // Adding it with its leading one lets a fraction that rounds up carry into the exponent.
  return static_cast<uint16_t>(sign | (((biased - 1023 + 14) << 10) + significand));
}

inline double fromHalf(uint16_t bits) {
  using Limits = std::numeric_limits<double>;
  const int exponent = (bits >> 10) & 0x1F;
  const int fraction = bits & 0x3FF;
  const double sign = (bits & 0x8000) != 0 ? -1 : 1;
  if (exponent == 0x1F) return fraction == 0 ? sign * Limits::infinity() : Limits::quiet_NaN();
  if (exponent == 0) return sign * fraction * 0x1p-24;
  return sign * (fraction + 0x400) * (1 << exponent) * 0x1p-25;
}

}  // namespace matiz
