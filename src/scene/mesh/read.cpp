#include "scene/mesh/read.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/words.hpp"
#include "scene/limits.hpp"
#include "scene/mesh/arrays.hpp"
#include "scene/mesh/derive.hpp"
#include "scene/mesh/formats/formats.hpp"
#include "scene/mesh/shapes.hpp"
#include "scene/mesh/vertex_sets.hpp"

namespace matiz::scene::mesh {
namespace {

struct Format {
  std::string_view extension;
  Model (*parse)(const SourceFile&);
};

constexpr std::array<Format, 5> kFormats{{
    {".gltf", formats::parseGltf},
    {".glb", formats::parseGltf},
    {".obj", formats::parseObj},
    {".ply", formats::parsePly},
    {".stl", formats::parseStl},
}};

const Format* formatOf(const std::string& path) {
  const std::string lower = lowerCase(path);
  for (const Format& format : kFormats) {
    if (lower.ends_with(format.extension)) return &format;
  }
  return nullptr;
}

void checkIndices(const Primitive& primitive) {
  for (uint32_t place = 0, count = primitive.count(); place < count; ++place) {
    const uint32_t vertex = primitive.vertexAt(place);
    if (vertex >= primitive.vertexCount) {
      throw inputError("the index {} is out of range: there are {} vertices", vertex,
                       primitive.vertexCount);
    }
  }
}

void checkPositions(const Primitive& primitive) {
  const std::span positions = viewAs<float>(primitive.find(kPosition)->floats);
  for (size_t i = 0; i < positions.size(); ++i) {
    if (!std::isfinite(positions[i]))
      throw inputError("the position of vertex {} is not finite", i / 3);
  }
}

bool drawsSomething(const Primitive& primitive) {
  switch (primitive.topology) {
    case frame::Topology::Points: return primitive.count() >= 1;
    case frame::Topology::Lines:
    case frame::Topology::LineStrip: return primitive.count() >= 2;
    default: return primitive.triangleCount() >= 1;
  }
}

void checkStoredCounts(const Model& model, std::span<const VertexSet> sets) {
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  for (const VertexSet& set : sets) vertices += model.primitives[set.front()].vertexCount;
  for (const Primitive& primitive : model.primitives) triangles += primitive.triangleCount();
  limits::checkCount(vertices, limits::kVertices, "vertices");
  limits::checkCount(triangles, limits::kTriangles, "triangles");
}

void addNormals(Model& model, const VertexSet& set) {
  const Primitive whole = joined(model, set);
  const bool hasOwn = whole.find(kNormal) != nullptr;
  if (whole.triangleCount() == 0 && !hasOwn) return;
  const Attribute normals = completeNormals(whole);
  for (const uint32_t index : set) {
    Primitive& primitive = model.primitives[index];
    if (primitive.triangleCount() == 0 && !hasOwn) continue;
    primitive.isFaceted = !hasOwn && roundsOffEdges(primitive, normals);
    std::erase_if(primitive.attributes, [](const Attribute& a) { return a.name == kNormal; });
    primitive.attributes.push_back(normals);
  }
}

/// What holds for a model of any format.
Model complete(Model model) {
  std::erase_if(model.instances, [&](const Instance& instance) {
    return !drawsSomething(model.primitives[instance.primitive]);
  });
  if (model.instances.empty()) throw inputError("it has no geometry to draw");
  const std::vector<VertexSet> sets = vertexSetsOf(model);
  checkStoredCounts(model, sets);
  checkDrawnCounts(model);
  for (const Primitive& primitive : model.primitives) checkIndices(primitive);
  for (const VertexSet& set : sets) {
    checkPositions(model.primitives[set.front()]);
    addNormals(model, set);
  }
  fitFarPlanes(model);
  return model;
}

Model readModelFile(const std::string& path) {
  const Format* format = formatOf(path);
  if (format == nullptr) {
    throw inputError(
        "'{}' is not a model; give a .gltf, .glb, .obj, .ply or .stl file, sphere or plane", path);
  }
  const SourceFile file{path, readBytes(path, limits::kResourceBytes)};
  try {
    return complete(format->parse(file));
  } catch (const Error& error) {
    if (error.location()) throw;
    throw inputError("{}: {}", path, error.message());
  }
}

}  // namespace

bool isModelFile(const std::string& path) {
  return formatOf(path) != nullptr;
}

bool isShape(const std::string& source) {
  return source == "sphere" || source == "plane";
}

void checkDrawnCounts(const Model& model) {
  limits::checkCount(model.instances.size(), limits::kInstances, "instances");
  uint64_t triangles = 0;
  for (const Instance& instance : model.instances) {
    triangles += model.primitives[instance.primitive].triangleCount();
  }
  limits::checkCount(triangles, limits::kDrawnTriangles, "triangles in all its instances");
}

Model readModel(const std::string& source) {
  Model model = isShape(source) ? formats::modelOf(source == "sphere" ? makeSphere() : makePlane())
                                : readModelFile(source);
  model.path = source;
  model.name = std::filesystem::path(source).stem().string();
  return model;
}

}  // namespace matiz::scene::mesh
