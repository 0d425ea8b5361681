#pragma once

#include <cmath>

namespace matiz {

/// Both are from 0 to 1.
inline double linearFromSrgb(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

}  // namespace matiz
