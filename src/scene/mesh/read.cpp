#include "scene/mesh/read.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/limits.hpp"
#include "base/words.hpp"
#include "scene/mesh/arrays.hpp"
#include "scene/mesh/derive.hpp"
#include "scene/mesh/formats/formats.hpp"
#include "scene/mesh/shapes.hpp"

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

void checkVertices(const Primitive& primitive) {
  for (uint32_t place = 0, count = primitive.count(); place < count; ++place) {
    const uint32_t vertex = primitive.vertexAt(place);
    if (vertex >= primitive.vertexCount) {
      throw inputError("the index {} is out of range: there are {} vertices", vertex,
                       primitive.vertexCount);
    }
  }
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

/// What holds for a model of any format.
Model complete(Model model) {
  std::erase_if(model.instances, [&](const Instance& instance) {
    return !drawsSomething(model.primitives[instance.primitive]);
  });
  if (model.instances.empty()) throw inputError("it has no geometry to draw");
  for (Primitive& primitive : model.primitives) {
    checkVertices(primitive);
    if (primitive.triangleCount() == 0 && primitive.find(kNormal) == nullptr) continue;
    Attribute normals = completeNormals(primitive);
    primitive.isFaceted = primitive.find(kNormal) == nullptr && roundsOffEdges(primitive, normals);
    std::erase_if(primitive.attributes, [](const Attribute& a) { return a.name == kNormal; });
    primitive.attributes.push_back(std::move(normals));
  }
  for (Camera& camera : model.cameras) {
    if (std::isinf(camera.far)) camera.far = withDepthRange(camera, model).far;
  }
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

Model readModel(const std::string& source) {
  const bool isShape = source == "sphere" || source == "plane";
  Model model = isShape ? formats::modelOf(source == "sphere" ? makeSphere() : makePlane())
                        : readModelFile(source);
  model.path = source;
  model.name = std::filesystem::path(source).stem().string();
  return model;
}

}  // namespace matiz::scene::mesh
