#pragma once

#include <array>
#include <string>
#include <vector>

#include "scene/mesh/model.hpp"
#include "scene/options.hpp"

namespace matiz::scene::mesh {

struct MaterialMap {
  std::string_view name;  ///< Of its texture in the shader.
  std::optional<TextureUse> Material::* use;
  bool isSrgb;
};

enum MapIndex : uint8_t { kColorMap, kMetalRoughMap, kNormalMap, kOcclusionMap, kEmissiveMap };
constexpr std::array<MaterialMap, 5> kMaterialMaps{{
    {"colorMap", &Material::baseColorTexture, true},
    {"metalRoughMap", &Material::metallicRoughnessTexture, false},
    {"normalMap", &Material::normalTexture, false},
    {"occlusionMap", &Material::occlusionTexture, false},
    {"emissiveMap", &Material::emissiveTexture, true},
}};

/// All that decides a material's shader. The rest is uniforms, so most materials share one.
struct ShaderFeatures {
  struct Map {
    std::string uv;  ///< Empty where there is no such map.
    bool isTransformed = false;

    auto operator<=>(const Map&) const = default;
  };

  std::array<Map, kMaterialMaps.size()> maps;
  AlphaMode alphaMode = AlphaMode::Opaque;
  bool isUnlit = false;
  bool isFaceted = false;
  bool hasVertexColors = false;
  ir::Encoding target = ir::Encoding::Unorm;

  auto operator<=>(const ShaderFeatures&) const = default;
};

ShaderFeatures featuresOf(const Material& material, const Primitive& primitive,
                          ir::Encoding target);

/// The node graph's material under the light rig. A float target gets linear light, and any other
/// a tone-mapped sRGB picture.
ir::Module makeMaterialModule(const ShaderFeatures& features);

/// For every uniform that such a module may declare, but those of Placement.
std::vector<UniformSetting> uniformsOf(const Material& material);

}  // namespace matiz::scene::mesh
