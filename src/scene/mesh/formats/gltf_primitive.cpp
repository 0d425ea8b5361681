#include <numeric>

#include "base/error.hpp"
#include "base/words.hpp"
#include "scene/mesh/arrays.hpp"
#include "scene/mesh/formats/gltf_compression.hpp"
#include "scene/mesh/formats/gltf_parts.hpp"

namespace matiz::scene::mesh::formats {
namespace {

using frame::Topology;

constexpr std::array kTopologyByMode{
    Topology::Points,    Topology::Lines,         Topology::LineStrip, Topology::LineStrip,
    Topology::Triangles, Topology::TriangleStrip, Topology::Triangles,
};

struct Semantic {
  std::string_view gltfName;
  std::string_view name;
  uint32_t leastComponents = 1;
  uint32_t mostComponents = 4;
};

constexpr std::array<Semantic, 7> kSemantics{{
    {"POSITION", kPosition, 3, 3},
    {"NORMAL", kNormal, 3, 3},
    {"TANGENT", kTangent, 4, 4},
    {"TEXCOORD", kUv, 2, 2},
    {"COLOR", kColor, 3, 4},
    {"JOINTS", "skinIndex"},
    {"WEIGHTS", "skinWeight"},
}};

/// TEXCOORD_0 becomes uv, and TEXCOORD_1 uv1.
Attribute named(Attribute attribute, std::string_view gltfName, const JsonValue& place) {
  const std::vector<std::string_view> parts = split(gltfName, '_');
  const auto* known = std::find_if(kSemantics.begin(), kSemantics.end(),
                                   [&](const Semantic& s) { return s.gltfName == parts[0]; });
  const Semantic semantic = known != kSemantics.end() ? *known : Semantic{};
  if (attribute.components < semantic.leastComponents ||
      attribute.components > semantic.mostComponents) {
    throw place.error(fmt::format("cannot have {} components", attribute.components));
  }
  attribute.name = semantic.name.empty() ? lowerCase(gltfName) : semantic.name;
  if (!semantic.name.empty() && parts.size() > 1 && parts[1] != "0") attribute.name += parts[1];
  return attribute;
}

Attribute fromDraco(std::vector<float> values, const JsonValue& accessor) {
  const float divisor = divisorOf(accessor);
  if (divisor != 1) {
    for (float& value : values) value = std::max(value / divisor, -1.0F);
  }
  return {{}, componentsOf(accessor), toBytes(values)};
}

void readAttributes(GltfFile& file, const JsonValue& from, DracoMesh& draco, Primitive& primitive) {
  const auto read = [&](const std::string& name) {
    const JsonValue index = from[name];
    if (!draco.attributes.contains(name)) return named(file.floats(index), name, index);
    return named(fromDraco(std::move(draco.attributes[name]), file["accessors"].at(index)), name,
                 index);
  };
  primitive.attributes.push_back(read("POSITION"));
  primitive.vertexCount = viewAs<float>(primitive.attributes[0].floats).size() / 3;
  for (const std::string& name : from.keys()) {
    if (name == "POSITION") continue;
    const Attribute& attribute = primitive.attributes.emplace_back(read(name));
    const size_t count = viewAs<float>(attribute.floats).size() / attribute.components;
    if (count != primitive.vertexCount) {
      throw from[name].error(
          fmt::format("has {} elements for {} vertices", count, primitive.vertexCount));
    }
  }
}

std::vector<uint32_t> unfoldFan(const std::vector<uint32_t>& fan) {
  std::vector<uint32_t> triangles;
  for (size_t i = 2; i < fan.size(); ++i)
    triangles.insert(triangles.end(), {fan[i - 1], fan[i], fan[0]});
  return triangles;
}

}  // namespace

Primitive readGltfPrimitive(GltfFile& file, const JsonValue& primitive) {
  const JsonValue compressed = primitive["extensions"]["KHR_draco_mesh_compression"];
  const uint32_t mode = compressed ? kTrianglesMode : primitive["mode"].whole(kTrianglesMode);
  if (mode >= kTopologyByMode.size()) throw primitive["mode"].error("must be from 0 to 6");
  Primitive result{.topology = kTopologyByMode[mode]};
  DracoMesh draco;
  if (compressed) draco = decodeDraco(compressed, file.bufferView(compressed["bufferView"]));
  readAttributes(file, primitive["attributes"], draco, result);

  const JsonValue index = primitive["indices"];
  std::vector<uint32_t> indices;
  if (compressed) {
    indices = std::move(draco.indices);
  } else if (index) {
    indices = file.indices(index);
  } else if (mode == kLineLoopMode || mode == kFanMode) {
    indices.resize(result.vertexCount);
    std::iota(indices.begin(), indices.end(), 0);
  } else {
    return result;
  }
  if (mode == kLineLoopMode && !indices.empty()) indices.push_back(indices.front());
  if (mode == kFanMode) indices = unfoldFan(indices);

  // 65535 would restart a strip, and WebGPU has no 8-bit indices.
  const bool isNarrow =
      index && componentBytesOf(file["accessors"].at(index)) < 4 &&
      std::all_of(indices.begin(), indices.end(), [](uint32_t i) { return i < UINT16_MAX; });
  if (isNarrow) result.indexFormat = frame::IndexFormat::Uint16;
  result.indices =
      isNarrow ? toBytes(std::vector<uint16_t>(indices.begin(), indices.end())) : toBytes(indices);
  return result;
}

}  // namespace matiz::scene::mesh::formats
