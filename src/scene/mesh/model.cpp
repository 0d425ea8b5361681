#include "scene/mesh/model.hpp"

#include "scene/mesh/arrays.hpp"

namespace matiz::scene::mesh {

const Attribute* Primitive::find(std::string_view name) const {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return &attribute;
  }
  return nullptr;
}

uint32_t Primitive::count() const {
  if (!indices) return vertexCount;
  return indices->size() / (indexFormat == frame::IndexFormat::Uint16 ? 2 : 4);
}

uint32_t Primitive::vertexAt(size_t place) const {
  if (!indices) return place;
  if (indexFormat == frame::IndexFormat::Uint16) return viewAs<uint16_t>(indices)[place];
  return viewAs<uint32_t>(indices)[place];
}

uint32_t Primitive::triangleCount() const {
  if (topology == frame::Topology::TriangleStrip) return std::max(count(), 2U) - 2;
  return topology == frame::Topology::Triangles ? count() / 3 : 0;
}

std::array<uint32_t, 3> Primitive::triangle(size_t number) const {
  if (topology == frame::Topology::Triangles) {
    return {vertexAt(3 * number), vertexAt((3 * number) + 1), vertexAt((3 * number) + 2)};
  }
  const size_t odd = number % 2;
  return {vertexAt(number), vertexAt(number + 1 + odd), vertexAt(number + 2 - odd)};
}

}  // namespace matiz::scene::mesh
