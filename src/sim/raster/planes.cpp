#include "sim/raster/planes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace matiz::sim {
namespace {

/// The least difference that the format keeps at `depth`.
double depthStep(ir::TextureFormat format, float depth) {
  switch (format) {
    case ir::TextureFormat::Depth16Unorm: return 0x1p-16;
    case ir::TextureFormat::Depth24Plus:
    case ir::TextureFormat::Depth24PlusStencil8: return 0x1p-24;
    default: return depth > 0 ? std::ldexp(0x1p-23, std::min(std::ilogb(depth), 0)) : 0;
  }
}

double biasOf(const DepthRange& range, float farthest, double slope) {
  const double bias = (range.bias * depthStep(range.format, farthest)) + (range.biasSlope * slope);
  if (range.biasClamp == 0) return bias;
  return range.biasClamp > 0 ? std::min<double>(bias, range.biasClamp)
                             : std::max<double>(bias, range.biasClamp);
}

Plane narrowed(const std::array<double, 3>& plane) {
  return {static_cast<float>(plane[0]), static_cast<float>(plane[1]), static_cast<float>(plane[2])};
}

}  // namespace

Planes::Planes(const Geometry& geometry, const Primitive& primitive, const Box& tile,
               const DepthRange& range)
    : leastDepth(range.least), greatestDepth(range.greatest) {
  const auto [a, b, c] = primitive.corners;
  // The scissor has no say here, so that a second pass over a triangle finds equal depths.
  const Point origin{std::clamp((a.x / kSubpixels) - tile.left, 0, kTileSide),
                     std::clamp((a.y / kSubpixels) - tile.top, 0, kTileSide)};
  originX = static_cast<float>(origin.x);
  originY = static_cast<float>(origin.y);
  const Point start{(tile.left + origin.x) * kSubpixels, (tile.top + origin.y) * kSubpixels};
  const double perArea = 1 / static_cast<double>(doubleArea(a, b, c));
  const auto weightOpposite = [&](Point from, Point to) {
    return std::array{static_cast<double>(doubleArea(from, to, start)) * perArea,
                      (from.y - to.y) * (kSubpixels * perArea),
                      (to.x - from.x) * (kSubpixels * perArea)};
  };
  const std::array ofSecond = weightOpposite(c, a);
  const std::array ofThird = weightOpposite(a, b);

  const float z0 = geometry.vertices[primitive.vertices[0]].depth;
  const float z1 = geometry.vertices[primitive.vertices[1]].depth;
  const float z2 = geometry.vertices[primitive.vertices[2]].depth;
  const auto rise = [&](size_t i) {
    return (ofSecond[i] * (double{z1} - z0)) + (ofThird[i] * (double{z2} - z0));
  };
  std::array ofDepth{z0 + rise(0), rise(1), rise(2)};
  if ((range.bias != 0 || range.biasSlope != 0) && !primitive.isParallelogram) {
    const double slope = std::max(std::abs(ofDepth[1]), std::abs(ofDepth[2]));
    ofDepth[0] += biasOf(range, std::max({z0, z1, z2}), slope);
  }
  second = narrowed(ofSecond);
  third = narrowed(ofThird);
  depth = narrowed(ofDepth);
}

}  // namespace matiz::sim
