#pragma once

// From clip space to the screen: clipping, snapping and culling.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "frame/frame.hpp"
#include "sim/counts.hpp"
#include "sim/raster/primitive.hpp"

namespace matiz::sim {

struct SetupState {
  frame::Extent size;
  uint32_t samples = 1;
  frame::Viewport viewport;
  frame::Rect scissor;
  frame::Winding frontFace = frame::Winding::CounterClockwise;
  frame::Cull cull = frame::Cull::None;
  uint32_t verticesPerPrimitive = 3;
  std::vector<ir::Interpolation> varyings;  ///< For each word of a vertex.
};

struct ClipVertex {
  std::array<float, 4> position{};
  float pointSize = 1;
};

/// Fills in the vertices and primitives of `geometry`, which holds the varyings of `vertices`.
/// Clipping adds to both. A primitive with a position that is not finite is dropped.
void setUp(const SetupState& state, std::span<const ClipVertex> vertices,
           std::span<const uint32_t> corners, Geometry& geometry, WorkCounts& counts);

}  // namespace matiz::sim
