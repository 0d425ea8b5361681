#pragma once

// What varies evenly across a primitive on the screen.

#include <cstdint>

#include "frame/pipeline.hpp"
#include "sim/raster/primitive.hpp"

namespace matiz::sim {

/// Where a quad's four pixels are sampled, from the origin of some Planes.
struct QuadPosition {
  QuadFloats x;
  QuadFloats y;
};

struct Plane {
  float atOrigin = 0;
  float dx = 0;
  float dy = 0;

  QuadFloats at(const QuadPosition& position) const {
    return atOrigin + ((position.x * dx) + (position.y * dy));
  }
};

/// What a draw does to the depths of its primitives.
struct DepthRange {
  float least = 0;
  float greatest = 1;
  ir::TextureFormat format = ir::TextureFormat::Depth32Float;
  int32_t bias = 0;
  float biasSlope = 0;
  float biasClamp = 0;
};

/// Of one primitive in one tile. The origin is near its part of the tile, where floats are precise.
struct Planes {
  Planes() = default;
  Planes(const Geometry& geometry, const Primitive& primitive, const Box& tile,
         const DepthRange& range);

  /// `eighths` is a place within each pixel.
  QuadPosition position(Quad quad, Point eighths) const {
    const float x = (static_cast<float>(eighths.x) / 8) - originX;
    const float y = (static_cast<float>(eighths.y) / 8) - originY;
    return {QuadFloats{0, 1, 0, 1} + x + static_cast<float>(quad.x),
            QuadFloats{0, 0, 1, 1} + y + static_cast<float>(quad.y)};
  }

  QuadFloats depthAt(const QuadPosition& position) const {
    return clamped(depth.at(position), leastDepth, greatestDepth);
  }

  float originX = 0;  ///< A pixel of the tile.
  float originY = 0;
  Plane second;  ///< The weights of the second and the third corner.
  Plane third;
  Plane depth;
  float leastDepth = 0;
  float greatestDepth = 1;
};

}  // namespace matiz::sim
