#include "scene/mesh/vertex_sets.hpp"

#include <map>

#include "scene/mesh/arrays.hpp"

namespace matiz::scene::mesh {

std::vector<VertexSet> vertexSetsOf(const Model& model) {
  using Attributes = std::map<std::string_view, const frame::Bytes*>;
  std::map<Attributes, size_t> known;
  std::vector<VertexSet> sets;
  for (uint32_t index = 0; index < model.primitives.size(); ++index) {
    Attributes attributes;
    for (const Attribute& attribute : model.primitives[index].attributes) {
      attributes[attribute.name] = attribute.floats.get();
    }
    const auto [set, isNew] = known.emplace(std::move(attributes), sets.size());
    if (isNew) sets.emplace_back();
    sets[set->second].push_back(index);
  }
  return sets;
}

Primitive joined(const Model& model, const VertexSet& set) {
  const Primitive& first = model.primitives[set.front()];
  if (set.size() == 1) return first;
  std::vector<std::array<uint32_t, 3>> triangles;
  for (const uint32_t index : set) {
    const Primitive& part = model.primitives[index];
    for (uint32_t t = 0, count = part.triangleCount(); t < count; ++t) {
      triangles.push_back(part.triangle(t));
    }
  }
  return {.vertexCount = first.vertexCount,
          .attributes = first.attributes,
          .indices = toBytes(triangles)};
}

}  // namespace matiz::scene::mesh
