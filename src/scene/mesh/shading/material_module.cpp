#include "scene/mesh/shading/material_module.hpp"

#include "graph/lower.hpp"
#include "matiz/material.hpp"

namespace matiz::scene::mesh {
namespace {

using tsl::float_;
using tsl::Node;
using tsl::uniform;
using tsl::vec3;
using tsl::vec4;

std::string transformName(const MaterialMap& map) {
  return std::string(map.name) + "Uv";
}

/// `otherwise` where the material has no such map.
Node readMap(const ShaderFeatures& features, MapIndex index, const Node& otherwise = vec4(1)) {
  const auto& [attribute, isTransformed] = features.maps[index];
  if (attribute.empty()) return otherwise;
  const MaterialMap& map = kMaterialMaps[index];
  Node uv = tsl::attribute(attribute, tsl::vec2);
  if (isTransformed) uv = tsl::varying((uniform(transformName(map), tsl::mat3) * vec3(uv, 1)).xy());
  return tsl::texture(map.name, uv);
}

/// A warm key from the upper left, a cool fill from the right, a rim light, and a sky.
std::vector<tsl::Light> lightRig() {
  const auto fromView = [](double x, double y, double z) {
    return tsl::transformDirection(vec3(x, y, z), tsl::cameraViewMatrix);
  };
  return {tsl::DirectionalLight{vec3(1, 0.96, 0.9), 2.4, fromView(0.55, -0.65, -0.55)},
          tsl::DirectionalLight{vec3(0.85, 0.92, 1), 0.5, fromView(-0.8, 0.1, -0.5)},
          tsl::DirectionalLight{vec3(1), 0.9, fromView(-0.4, -0.5, 0.75)},
          tsl::HemisphereLight{vec3(0.95, 0.97, 1), vec3(0.3, 0.27, 0.25), 1.1, fromView(0, 1, 0)}};
}

tsl::RenderProgram materialProgram(const ShaderFeatures& features) {
  Node color = uniform("baseColor", vec4) * readMap(features, kColorMap);
  if (features.hasVertexColors) color = color * tsl::vertexColor();
  const Node cutoff =
      features.alphaMode == AlphaMode::Mask ? uniform("alphaCutoff", float_) : Node();
  if (features.isUnlit) {
    return tsl::program(tsl::MeshBasicNodeMaterial{.colorNode = color, .alphaTestNode = cutoff});
  }

  const Node metalRough = readMap(features, kMetalRoughMap);
  tsl::MeshStandardNodeMaterial material{
      .colorNode = color,
      .alphaTestNode = cutoff,
      .metalnessNode = uniform("metallic", float_) * metalRough.b(),
      .roughnessNode = uniform("roughness", float_) * metalRough.g(),
      .emissiveNode = uniform("emissive", vec3) * readMap(features, kEmissiveMap).rgb(),
      .lights = lightRig()};
  if (features.isFaceted) material.normalNode = tsl::normalFlat;
  if (const Node texel = readMap(features, kNormalMap, {}); !texel.empty()) {
    material.normalNode = tsl::normalMap(texel, uniform("normalScale", float_));
  }
  if (const Node texel = readMap(features, kOcclusionMap, {}); !texel.empty()) {
    material.aoNode = tsl::mix(1, texel.r(), uniform("occlusionStrength", float_));
  }
  return tsl::program(material);
}

}  // namespace

ShaderFeatures featuresOf(const Material& material, const Primitive& primitive,
                          ir::Encoding target) {
  ShaderFeatures features{.alphaMode = material.alphaMode,
                          .isUnlit = material.isUnlit || primitive.find(kNormal) == nullptr,
                          .isFaceted = primitive.isFaceted,
                          .hasVertexColors = primitive.find(kColor) != nullptr,
                          .target = target};
  for (size_t i = 0; i < kMaterialMaps.size(); ++i) {
    const std::optional<TextureUse>& use = material.*kMaterialMaps[i].use;
    if (use) features.maps[i] = {use->uv, use->transform != TextureUse().transform};
  }
  return features;
}

ir::Module makeMaterialModule(const ShaderFeatures& features) {
  tsl::RenderProgram program = materialProgram(features);
  const Node lit = program.colors[0];
  Node color = lit.rgb();
  if (features.target != ir::Encoding::Float && !features.isUnlit) {
    color = tsl::toneMapping(tsl::ToneMapping::Neutral, 1, color);
  }
  if (features.target == ir::Encoding::Unorm) color = tsl::sRGBTransferOETF(color);
  program.colors[0] = vec4(color, features.alphaMode == AlphaMode::Blend ? lit.a() : float_(1));
  ir::Module module = graph::lower(program).module;
  // They name lines of Matiz's own source, where a report must not send the user.
  for (ir::Instruction& instruction : module.instructions) instruction.span = {};
  return module;
}

std::vector<UniformSetting> uniformsOf(const Material& material) {
  std::vector<UniformSetting> settings{
      {"baseColor", {material.baseColor.begin(), material.baseColor.end()}},
      {"metallic", {material.metallic}},
      {"roughness", {material.roughness}},
      {"emissive", {material.emissive.begin(), material.emissive.end()}},
      {"normalScale", {material.normalScale}},
      {"occlusionStrength", {material.occlusionStrength}},
      {"alphaCutoff", {material.alphaCutoff}}};
  for (const MaterialMap& map : kMaterialMaps) {
    if (const std::optional<TextureUse>& use = material.*map.use) {
      const auto [a, b, c, d, x, y] = use->transform;
      settings.push_back({transformName(map), {a, b, 0, c, d, 0, x, y, 1}});
    }
  }
  return settings;
}

}  // namespace matiz::scene::mesh
