#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace matiz::sim {

using ClipPosition = std::array<double, 4>;

/// A corner of a clipped primitive.
struct ClipCorner {
  ClipPosition position{};
  std::array<double, 3> weights{};  ///< Of the primitive's own vertices.
};

/// Depths from 0 to w, and a range of x / w and of y / w.
struct ClipVolume {
  static constexpr uint32_t kPlanes = 6;

  double left = -1;
  double right = 1;
  double bottom = -1;
  double top = 1;

  /// From each plane; negative outside.
  std::array<double, kPlanes> distances(const ClipPosition& position) const {
    const auto [x, y, z, w] = position;
    return {z, w - z, x - (left * w), (right * w) - x, y - (bottom * w), (top * w) - y};
  }

  /// One bit for each plane that `position` is outside of.
  uint32_t outcode(const ClipPosition& position) const {
    const std::array<double, kPlanes> from = distances(position);
    uint32_t bits = 0;
#pragma GCC unroll 6
    for (uint32_t i = 0; i < kPlanes; ++i) bits |= uint32_t{from[i] < 0} << i;
    return bits;
  }
};

/// A convex polygon, or with two corners a line.
struct ClipPolygon {
  /// Each plane adds at most one corner, but rounding can make a sliver cross a plane more often.
  std::array<ClipCorner, 16> corners;
  uint32_t size = 0;
};

/// What lies inside `volume` of a line or a triangle. An edge that two triangles share is cut at
/// the same point in both.
ClipPolygon clip(std::span<const ClipPosition> vertices, const ClipVolume& volume);

}  // namespace matiz::sim
