#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/pipeline/pass.hpp"
#include "sim/raster/assembly.hpp"
#include "sim/raster/depth_tile.hpp"
#include "sim/raster/setup.hpp"

namespace matiz::sim {

/// When the depth and stencil tests are made.
enum class DepthTiming : uint8_t {
  Never,
  Early,
  /// Tested before shading, and written after it, since the shader may take samples away.
  EarlyWithLateWrite,
  Late,
};

/// All that follows from a draw's state, worked out once for all threads.
struct DrawPlan {
  /// An input of the vertex shader that comes from a buffer.
  struct Attribute {
    size_t port = 0;
    frame::VertexAttribute attribute;
    size_t slot = 0;  ///< Among the draw's vertex buffers.
  };
  /// A word of the vertex shader's outputs that the fragment shader uses.
  struct Varying {
    size_t port = 0;
    uint32_t component = 0;
  };

  DrawPlan(const Gpu& gpu, Cores& cores, const frame::RenderPass& pass, size_t index);

  size_t call;
  const frame::Draw& draw;
  const frame::RenderPipeline& pipeline;
  const Program& vertex;
  const Program* fragment;  ///< Null where only depth is drawn.

  Elements elements;
  std::vector<Attribute> attributes;
  std::vector<Varying> varyings;  ///< In the order of the fragment shader's inputs.
  SetupState setup;

  DepthRange depthRange;
  DepthTest depthTest;
  DepthTiming depthTiming = DepthTiming::Never;
  Coverage sampleMask = 0;
  bool shadesPerSample = false;
};

std::optional<size_t> findPort(std::span<const Port> ports, ir::BuiltinValue builtin,
                               uint32_t location = 0);

ir::Interpolation interpolationOf(const Port& port);

}  // namespace matiz::sim
