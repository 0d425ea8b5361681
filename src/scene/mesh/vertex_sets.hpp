#pragma once

// Many primitives may index one long list of vertices. What is worked out for those vertices is
// then worked out once.

#include <cstdint>
#include <vector>

#include "scene/mesh/model.hpp"

namespace matiz::scene::mesh {

/// The primitives that share all their attributes.
using VertexSet = std::vector<uint32_t>;

std::vector<VertexSet> vertexSetsOf(const Model& model);

/// One primitive with their vertices and all their triangles.
Primitive joined(const Model& model, const VertexSet& set);

}  // namespace matiz::scene::mesh
