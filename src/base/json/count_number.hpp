#pragma once

#include <cmath>
#include <cstdint>

#include <nlohmann/json.hpp>

namespace matiz {

/// A count that was held as a double, written without ".0" where it is whole.
inline nlohmann::ordered_json countNumber(double count) {
  if (count == std::floor(count) && std::abs(count) < 0x1p63) return static_cast<int64_t>(count);
  return count;
}

}  // namespace matiz
