#pragma once

#include <cstdint>
#include <string_view>

#include "sim/simulate.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::sim {

/// A Sketch whose shaders are WGSL.
class Drawing : public test::Sketch {
 public:
  explicit Drawing(frame::Extent size, uint32_t samples = 1,
                   ir::TextureFormat format = ir::TextureFormat::RGBA16Float);

  void addDepth(ir::TextureFormat format = ir::TextureFormat::Depth32Float);

  /// `source` has both entry points.
  frame::Draw& addWgsl(std::string_view source, uint32_t count = 3);
  /// `count` vertices at seeded places, each three within `spread` of a centre in clip space, and
  /// partly outside the view. `fragment` is an entry point that may take a `Varyings`, whose
  /// `color` has the attribute `interpolation`.
  frame::Draw& addRandom(uint32_t count, float spread, std::string_view fragment = kShowColor,
                         std::string_view interpolation = "");
  frame::Dispatch& addKernel(std::string_view source, frame::BufferId buffer);

  PassCounts count(const Options& options = {}) const {
    return simulate(frame, options).counts.passes.back();
  }
  frame::Image image(const Options& options = {}) const {
    return simulate(frame, options).memory.read(frame.output, 0);
  }

  static constexpr std::string_view kShowColor =
      "@fragment fn f(in: Varyings) -> @location(0) vec4f { return in.color; }";

 private:
  uint32_t samples_;
};

}  // namespace matiz::sim
