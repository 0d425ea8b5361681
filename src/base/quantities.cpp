#include "base/quantities.hpp"

#include <array>
#include <cmath>
#include <cstddef>

#include <fmt/core.h>

namespace matiz {
namespace {

std::string threeDigits(double value, std::string_view unit) {
  constexpr std::array<std::string_view, 6> kPrefixes{"", "k", "M", "G", "T", "P"};
  size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) value /= 1000;
  const bool isWhole = value >= 99.95 || (prefix == 0 && value == std::floor(value));
  const int decimals = isWhole ? 0 : value >= 9.995 ? 1 : 2;
  return fmt::format("{:.{}f}{}{}{}", value, decimals, prefix == 0 && unit.empty() ? "" : " ",
                     kPrefixes[prefix], unit);
}

}  // namespace

std::string grouped(uint64_t count) {
  std::string digits = std::to_string(count);
  for (auto at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string rounded(double count) {
  return threeDigits(count, "");
}

std::string byteSize(double bytes) {
  return threeDigits(std::round(bytes), "B");
}

std::string percent(double part, double whole) {
  if (part == 0 || whole == 0) return "0%";
  const double share = 100 * part / whole;
  if (share < 0.05) return "<0.1%";
  if (share >= 99.5 && part < whole) return ">99%";
  return fmt::format("{:.{}f}%", share, share < 9.95 ? 1 : 0);
}

}  // namespace matiz
