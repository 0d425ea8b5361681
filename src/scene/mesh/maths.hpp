#pragma once

// Between the plain arrays of the headers and GLM's types.

#include <bit>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include "scene/mesh/camera.hpp"

namespace matiz::scene::mesh {

inline glm::dvec3 toGlm(const Vector& vector) {
  return std::bit_cast<glm::dvec3>(vector);
}
inline glm::dmat4 toGlm(const Matrix& matrix) {
  return std::bit_cast<glm::dmat4>(matrix);
}
inline Vector fromGlm(const glm::dvec3& vector) {
  return std::bit_cast<Vector>(vector);
}
inline Matrix fromGlm(const glm::dmat4& matrix) {
  return std::bit_cast<Matrix>(matrix);
}

/// Whether it turns counter-clockwise triangles clockwise.
inline bool mirrors(const Matrix& transform) {
  return glm::determinant(glm::dmat3(toGlm(transform))) < 0;
}

}  // namespace matiz::scene::mesh
