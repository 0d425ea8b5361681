#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/raster/quad.hpp"

namespace matiz::sim {

/// Positions on the screen are snapped to this many steps a pixel.
constexpr int32_t kSubpixels = 256;
/// Primitives are clipped this many pixels from the target's centre. No side of one is then 2^23
/// steps long, which lets the rasteriser work in 32 bits.
constexpr int32_t kGuardBand = 16000;

/// What is left of a triangle, a line or a point on the screen. Lines and points are
/// parallelograms, whose fourth corner lies opposite the first.
struct Primitive {
  std::array<Point, 3> corners;  ///< Clockwise, in steps.
  std::array<uint32_t, 3> vertices{};
  uint32_t flatVertex = 0;
  Box box;  ///< The pixels that it may cover, after viewport and scissor.
  bool isParallelogram = false;
  bool isFront = true;
};

/// Twice the area of a triangle in square steps. It is positive where the corners run clockwise.
inline int64_t doubleArea(Point a, Point b, Point c) {
  return (int64_t{b.x - a.x} * (c.y - a.y)) - (int64_t{b.y - a.y} * (c.x - a.x));
}

struct ScreenVertex {
  Point at;
  float depth = 0;
  float inverseW = 1;
};

/// A run of a draw's primitives, ready to be rasterised.
struct Geometry {
  std::vector<ScreenVertex> vertices;
  std::vector<Word> varyings;  ///< `stride` for each vertex.
  uint32_t stride = 0;
  std::vector<Primitive> primitives;

  const Word* varyingsOf(uint32_t vertex) const {
    return varyings.data() + (size_t{vertex} * stride);
  }
};

}  // namespace matiz::sim
