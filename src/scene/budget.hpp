#pragma once

#include <cstdint>
#include <string_view>

#include "frame/frame.hpp"
#include "scene/limits.hpp"

namespace matiz::scene {

/// Adds up textures and buffers before their contents are made, and throws an input Error once one
/// of them or their sum is past its limit.
class Budget {
 public:
  explicit Budget(uint64_t most = limits::kFrameBytes) : most_(most) {}
  /// With all that `frame` has so far.
  static Budget of(const frame::Frame& frame);

  void add(std::string_view name, uint64_t bytes);
  void add(const frame::Texture& texture);

 private:
  uint64_t most_;
  uint64_t sum_ = 0;
};

/// For a frame that is already made.
inline void checkSizes(const frame::Frame& frame) {
  Budget::of(frame);
}

}  // namespace matiz::scene
