// Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974).

#include "sim/raster/clip.hpp"

namespace matiz::sim {
namespace {

ClipCorner between(const ClipCorner& inside, const ClipCorner& outside, double share) {
  const auto mix = [&](auto from, const auto& to) {
    for (size_t i = 0; i < from.size(); ++i) from[i] += (to[i] - from[i]) * share;
    return from;
  };
  return {mix(inside.position, outside.position), mix(inside.weights, outside.weights)};
}

ClipPolygon cut(const ClipPolygon& polygon, bool isClosed, const ClipVolume& volume,
                uint32_t plane) {
  ClipPolygon kept;
  for (uint32_t i = 0; i < polygon.size && kept.size + 2 <= kept.corners.size(); ++i) {
    const ClipCorner& from = polygon.corners[i];
    const ClipCorner& to = polygon.corners[(i + 1) % polygon.size];
    const double here = volume.distances(from.position)[plane];
    const double there = volume.distances(to.position)[plane];
    if (here >= 0) kept.corners[kept.size++] = from;
    if ((here >= 0) == (there >= 0) || (!isClosed && i > 0)) continue;
    kept.corners[kept.size++] = here >= 0 ? between(from, to, here / (here - there))
                                          : between(to, from, there / (there - here));
  }
  return kept;
}

}  // namespace

ClipPolygon clip(std::span<const ClipPosition> vertices, const ClipVolume& volume) {
  ClipPolygon polygon;
  uint32_t crossed = 0;
  for (const ClipPosition& position : vertices) {
    ClipCorner& corner = polygon.corners[polygon.size];
    corner.position = position;
    corner.weights[polygon.size++] = 1;
    crossed |= volume.outcode(position);
  }
  for (uint32_t plane = 0; plane < ClipVolume::kPlanes; ++plane) {
    if (((crossed >> plane) & 1) != 0) polygon = cut(polygon, vertices.size() > 2, volume, plane);
  }
  return polygon;
}

}  // namespace matiz::sim
