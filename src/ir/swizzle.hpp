#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace matiz::ir {

/// Up to four component numbers, packed to fit an instruction's immediate. Empty packs to 0.
class Swizzle {
 public:
  constexpr Swizzle() = default;
  constexpr Swizzle(std::initializer_list<uint32_t> components) {
    for (const uint32_t component : components) append(component);
  }
  static constexpr Swizzle unpack(uint32_t bits) {
    Swizzle swizzle;
    swizzle.bits_ = bits;
    return swizzle;
  }
  /// x, xy, xyz or xyzw.
  static constexpr Swizzle first(uint32_t count) {
    Swizzle swizzle;
    for (uint32_t i = 0; i < count; ++i) swizzle.append(i);
    return swizzle;
  }

  constexpr void append(uint32_t component) { bits_ = (bits_ | component << (2 * size())) + 0x100; }
  constexpr uint32_t size() const { return bits_ >> 8; }
  constexpr bool empty() const { return size() == 0; }
  constexpr uint32_t operator[](uint32_t i) const { return (bits_ >> (2 * i)) & 3; }
  constexpr uint32_t pack() const { return bits_; }

  /// Whether it names a component twice, so that nothing can be stored to it.
  constexpr bool repeats() const {
    uint32_t named = 0;
    for (uint32_t i = 0; i < size(); ++i) named |= 1U << (*this)[i];
    return std::popcount(named) != static_cast<int>(size());
  }

  std::string letters() const {
    std::string text;
    for (uint32_t i = 0; i < size(); ++i) text += "xyzw"[(*this)[i]];
    return text;
  }

  bool operator==(const Swizzle&) const = default;

 private:
  uint32_t bits_ = 0;
};

}  // namespace matiz::ir
