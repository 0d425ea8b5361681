#include "scene/mesh/derive.hpp"

#include <algorithm>
#include <cmath>

#include "scene/mesh/arrays.hpp"
#include "scene/mesh/maths.hpp"

namespace matiz::scene::mesh {
namespace {

using glm::vec2;
using glm::vec3;
using glm::vec4;

bool hasDirection(const vec3& vector) {
  return std::isnormal(glm::dot(vector, vector));
}

std::vector<vec3> sumFaceNormals(const Primitive& primitive) {
  const std::span positions = viewAs<vec3>(primitive.find(kPosition)->floats);
  std::vector<vec3> sums(primitive.vertexCount, vec3(0));
  for (uint32_t t = 0, count = primitive.triangleCount(); t < count; ++t) {
    const std::array<uint32_t, 3> corners = primitive.triangle(t);
    std::array<glm::dvec3, 3> edges{};
    for (size_t i = 0; i < 3; ++i)
      edges[i] = positions[corners[(i + 1) % 3]] - positions[corners[i]];
    const glm::dvec3 normal = glm::cross(edges[0], edges[1]);
    const double twiceArea = glm::length(normal);
    if (!std::isnormal(twiceArea)) continue;
    for (size_t i = 0; i < 3; ++i) {
      const double angle = std::atan2(twiceArea, -glm::dot(edges[i], edges[(i + 2) % 3]));
      sums[corners[i]] += vec3(normal * (angle / twiceArea));
    }
  }
  return sums;
}

vec3 anyPerpendicular(const vec3& normal) {
  return glm::cross(std::abs(normal.y) < 0.9F ? vec3(0, 1, 0) : vec3(0, 0, -1), normal);
}

}  // namespace

Attribute completeNormals(const Primitive& primitive) {
  const Attribute* own = primitive.find(kNormal);
  const std::span given = own != nullptr ? viewAs<vec3>(own->floats) : std::span<const vec3>();
  if (own != nullptr && std::all_of(given.begin(), given.end(), hasDirection)) return *own;
  std::vector<vec3> normals = sumFaceNormals(primitive);
  for (size_t i = 0; i < normals.size(); ++i) {
    if (own != nullptr && hasDirection(given[i])) {
      normals[i] = given[i];
    } else {
      normals[i] = hasDirection(normals[i]) ? glm::normalize(normals[i]) : vec3(0, 0, 1);
    }
  }
  return {std::string(kNormal), 3, toBytes(normals)};
}

bool roundsOffEdges(const Primitive& primitive, const Attribute& normals) {
  // The cosine of about 25 degrees.
  constexpr double kLeastAgreement = 0.9;
  const std::span positions = viewAs<vec3>(primitive.find(kPosition)->floats);
  double area = 0;
  double agreement = 0;
  for (uint32_t t = 0, count = primitive.triangleCount(); t < count; ++t) {
    const auto [a, b, c] = primitive.triangle(t);
    const vec3 face = glm::cross(positions[b] - positions[a], positions[c] - positions[a]);
    area += glm::length(face);
    agreement += glm::dot(face, viewAs<vec3>(normals.floats)[a]);
  }
  return agreement < kLeastAgreement * area;
}

Attribute projectUvs(const Primitive& primitive) {
  const std::span positions = viewAs<vec3>(primitive.find(kPosition)->floats);
  vec3 least = positions[0];
  vec3 most = least;
  for (const vec3& position : positions) {
    least = glm::min(least, position);
    most = glm::max(most, position);
  }
  const vec3 size = glm::max(most - least, vec3(1e-30F));
  const int across = size.x < std::min(size.y, size.z) ? 2 : 0;
  const int up = across == 0 && size.y < size.z ? 2 : 1;
  std::vector<vec2> uvs;
  uvs.reserve(positions.size());
  for (const vec3& position : positions) {
    const vec3 share = (position - least) / size;
    uvs.emplace_back(share[across], 1 - share[up]);
  }
  return {std::string(kUv), 2, toBytes(uvs)};
}

Attribute computeTangents(const Primitive& primitive, const Attribute& normals,
                          const Attribute& uvs) {
  const std::span positions = viewAs<vec3>(primitive.find(kPosition)->floats);
  const std::span uv = viewAs<vec2>(uvs.floats);
  std::vector<vec3> right(primitive.vertexCount, vec3(0));
  std::vector<vec3> down(primitive.vertexCount, vec3(0));
  for (uint32_t t = 0, count = primitive.triangleCount(); t < count; ++t) {
    const auto [a, b, c] = primitive.triangle(t);
    const vec2 toB = uv[b] - uv[a];
    const vec2 toC = uv[c] - uv[a];
    const vec3 edgeB = positions[b] - positions[a];
    const vec3 edgeC = positions[c] - positions[a];
    const float turn = (toB.x * toC.y) - (toC.x * toB.y);
    const vec3 alongU = (edgeB * toC.y - edgeC * toB.y) / turn;
    const vec3 alongV = (edgeC * toB.x - edgeB * toC.x) / turn;
    if (!hasDirection(alongU) || !hasDirection(alongV)) continue;
    for (const uint32_t vertex : {a, b, c}) {
      right[vertex] += glm::normalize(alongU);
      down[vertex] += glm::normalize(alongV);
    }
  }
  std::vector<vec4> tangents(primitive.vertexCount);
  for (size_t i = 0; i < tangents.size(); ++i) {
    const vec3 normal = glm::normalize(viewAs<vec3>(normals.floats)[i]);
    vec3 tangent = right[i] - normal * glm::dot(normal, right[i]);
    if (!hasDirection(tangent)) tangent = anyPerpendicular(normal);
    const bool pointsDown = glm::dot(glm::cross(normal, tangent), down[i]) > 0;
    tangents[i] = vec4(glm::normalize(tangent), pointsDown ? -1 : 1);
  }
  return {std::string(kTangent), 4, toBytes(tangents)};
}

Attribute computeBitangents(const Attribute& normals, const Attribute& tangents) {
  const std::span normal = viewAs<vec3>(normals.floats);
  const std::span tangent = viewAs<vec4>(tangents.floats);
  std::vector<vec3> bitangents(normal.size());
  for (size_t i = 0; i < bitangents.size(); ++i) {
    bitangents[i] = glm::cross(normal[i], vec3(tangent[i])) * tangent[i].w;
  }
  return {std::string(kBitangent), 3, toBytes(bitangents)};
}

Attribute flipV(const Attribute& uvs) {
  const std::span given = viewAs<vec2>(uvs.floats);
  std::vector<vec2> flipped(given.begin(), given.end());
  for (vec2& uv : flipped) uv.y = 1 - uv.y;
  return {uvs.name, 2, toBytes(flipped)};
}

}  // namespace matiz::scene::mesh
