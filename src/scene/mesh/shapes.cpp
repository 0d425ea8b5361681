#include "scene/mesh/shapes.hpp"

#include <cmath>
#include <numbers>

#include "scene/mesh/arrays.hpp"
#include "scene/mesh/maths.hpp"

namespace matiz::scene::mesh {
namespace {

struct SurfacePoint {
  glm::vec3 position;
  glm::vec3 normal;
};

/// A grid over the image, less the triangles that `surface` gives no area.
Primitive makeGrid(uint16_t columns, uint16_t rows, SurfacePoint (*surface)(glm::vec2 uv)) {
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uvs;
  for (uint32_t row = 0; row <= rows; ++row) {
    for (uint32_t column = 0; column <= columns; ++column) {
      uvs.push_back(glm::vec2(column, row) / glm::vec2(columns, rows));
      const auto [position, normal] = surface(uvs.back());
      positions.push_back(position);
      normals.push_back(normal);
    }
  }
  std::vector<uint16_t> indices;
  const auto addTriangle = [&](uint16_t apex, uint16_t from, uint16_t to) {
    if (positions[from] != positions[to]) indices.insert(indices.end(), {apex, from, to});
  };
  for (uint32_t row = 0; row < rows; ++row) {
    for (uint32_t column = 0; column < columns; ++column) {
      const uint16_t top = (row * (columns + 1)) + column;
      const uint16_t bottom = top + columns + 1;
      addTriangle(bottom, top + 1, top);
      addTriangle(top + 1, bottom, bottom + 1);
    }
  }
  return {.vertexCount = static_cast<uint32_t>(positions.size()),
          .attributes = {{std::string(kPosition), 3, toBytes(positions)},
                         {std::string(kNormal), 3, toBytes(normals)},
                         {std::string(kUv), 2, toBytes(uvs)}},
          .indices = toBytes(indices),
          .indexFormat = frame::IndexFormat::Uint16};
}

}  // namespace

Primitive makeSphere() {
  return makeGrid(64, 32, [](glm::vec2 uv) {
    const double longitude = 2 * std::numbers::pi * (uv.x - 0.5);
    // Exactly 0 at both poles.
    const double radius = std::sin(std::numbers::pi * std::min(uv.y, 1 - uv.y));
    const glm::vec3 point(radius * std::sin(longitude), std::cos(std::numbers::pi * uv.y),
                          radius * std::cos(longitude));
    return SurfacePoint{point, point};
  });
}

Primitive makePlane() {
  return makeGrid(1, 1, [](glm::vec2 uv) {
    return SurfacePoint{{(2 * uv.x) - 1, 1 - (2 * uv.y), 0}, {0, 0, 1}};
  });
}

}  // namespace matiz::scene::mesh
