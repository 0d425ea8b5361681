#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec3.hpp>

namespace matiz::scene::mesh::formats {

/// Appends the triangles of a polygon, which may be concave, to `triangles`. A convex one becomes a
/// fan about its first corner. `corners` are indices into `positions`.
void triangulate(std::span<const uint32_t> corners, std::span<const glm::vec3> positions,
                 std::vector<uint32_t>& triangles);

}  // namespace matiz::scene::mesh::formats
