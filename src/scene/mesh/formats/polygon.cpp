// Ear clipping, after Meisters, "Polygons have ears" (1975).

#include "scene/mesh/formats/polygon.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

namespace matiz::scene::mesh::formats {
namespace {

/// Finding ears takes cubic time at worst, so larger polygons are taken to be convex.
constexpr size_t kMostClippedCorners = 512;

/// The place in `ring` of a corner that can be cut off. Where there is none, any will do.
size_t findEar(std::span<const uint32_t> ring, std::span<const glm::vec3> positions,
               const glm::dvec3& normal) {
  const auto turn = [&](const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
    return glm::dot(glm::cross(b - a, c - a), normal);
  };
  for (size_t i = 1; i <= ring.size(); ++i) {
    const glm::vec3& a = positions[ring[i - 1]];
    const glm::vec3& b = positions[ring[i % ring.size()]];
    const glm::vec3& c = positions[ring[(i + 1) % ring.size()]];
    const auto isInside = [&](uint32_t corner) {
      const glm::vec3& p = positions[corner];
      return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
             turn(c, a, p) >= 0;
    };
    if (turn(a, b, c) > 0 && std::none_of(ring.begin(), ring.end(), isInside))
      return i % ring.size();
  }
  return 1;
}

}  // namespace

void triangulate(std::span<const uint32_t> corners, std::span<const glm::vec3> positions,
                 std::vector<uint32_t>& triangles) {
  if (corners.size() <= 3 || corners.size() > kMostClippedCorners) {
    for (size_t i = 2; i < corners.size(); ++i) {
      triangles.insert(triangles.end(), {corners[0], corners[i - 1], corners[i]});
    }
    return;
  }
  const glm::dvec3 first = positions[corners[0]];
  glm::dvec3 normal(0);
  for (size_t i = 2; i < corners.size(); ++i) {
    normal += glm::cross(glm::dvec3(positions[corners[i - 1]]) - first,
                         glm::dvec3(positions[corners[i]]) - first);
  }
  for (std::vector ring(corners.begin(), corners.end()); ring.size() >= 3;) {
    const size_t ear = findEar(ring, positions, normal);
    const size_t size = ring.size();
    triangles.insert(triangles.end(),
                     {ring[(ear + size - 1) % size], ring[ear], ring[(ear + 1) % size]});
    ring.erase(ring.begin() + static_cast<ptrdiff_t>(ear));
  }
}

}  // namespace matiz::scene::mesh::formats
