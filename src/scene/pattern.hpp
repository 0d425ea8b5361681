#pragma once

#include <cstdint>
#include <string_view>

#include "frame/image.hpp"
#include "scene/options.hpp"

namespace matiz::scene {

/// SplitMix64, by Steele, Lea and Flood.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  uint64_t state_;
};

/// The same on every machine, and different for each name.
uint64_t seedOf(std::string_view name);

/// Channels lie between 0 and 1, or 0 and 127 in an integer format. Both kinds tile.
frame::Image makeImage(const Pattern& pattern, uint64_t seed);

}  // namespace matiz::scene
