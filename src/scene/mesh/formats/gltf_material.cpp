#include <cmath>

#include "scene/mesh/formats/gltf_parts.hpp"

namespace matiz::scene::mesh::formats {
namespace {

// glTF's samplers hold GL's enumerants.
enum GlEnum : uint16_t {
  kNearest = 9728,
  kLinear = 9729,
  kNearestMipmapNearest = 9984,
  kNearestMipmapLinear = 9986,
  kLinearMipmapLinear = 9987,
  kRepeat = 10497,
  kClampToEdge = 33071,
  kMirroredRepeat = 33648,
};

frame::Wrap wrapOf(const JsonValue& mode) {
  switch (mode.whole(kRepeat)) {
    case kClampToEdge: return frame::Wrap::Clamp;
    case kMirroredRepeat: return frame::Wrap::Mirror;
    default: return frame::Wrap::Repeat;
  }
}

void applySampler(const JsonValue& from, TextureUse& use) {
  const auto filter = [](bool isNearest) {
    return isNearest ? frame::Filter::Nearest : frame::Filter::Linear;
  };
  const uint32_t min = from["minFilter"].whole(kLinearMipmapLinear);
  use.sampler = {.magFilter = filter(from["magFilter"].whole(kLinear) == kNearest),
                 .minFilter = filter(min == kNearest || min == kNearestMipmapNearest ||
                                     min == kNearestMipmapLinear),
                 .mipFilter = filter(min != kNearestMipmapLinear && min != kLinearMipmapLinear),
                 .wrap = {wrapOf(from["wrapS"]), wrapOf(from["wrapT"])}};
  use.isMipmapped = min != kNearest && min != kLinear;
}

std::array<double, 6> uvTransformOf(const JsonValue& transform) {
  const auto [x, y] = transform["offset"].numbers<2>({0, 0});
  const auto [width, height] = transform["scale"].numbers<2>({1, 1});
  const double cosine = std::cos(transform["rotation"].number(0));
  const double sine = std::sin(transform["rotation"].number(0));
  return {cosine * width, -sine * width, sine * height, cosine * height, x, y};
}

class MaterialReader {
 public:
  MaterialReader(GltfFile& file, Model& model) : file_(file), model_(model) {}

  Material read(const JsonValue& from) {
    const JsonValue pbr = from["pbrMetallicRoughness"];
    Material material{.name = std::string(from["name"].text("")),
                      .baseColor = pbr["baseColorFactor"].numbers<4>({1, 1, 1, 1}),
                      .metallic = pbr["metallicFactor"].number(1),
                      .roughness = pbr["roughnessFactor"].number(1),
                      .emissive = from["emissiveFactor"].numbers<3>({0, 0, 0}),
                      .normalScale = from["normalTexture"]["scale"].number(1),
                      .occlusionStrength = from["occlusionTexture"]["strength"].number(1),
                      .baseColorTexture = use(pbr["baseColorTexture"]),
                      .metallicRoughnessTexture = use(pbr["metallicRoughnessTexture"]),
                      .normalTexture = use(from["normalTexture"]),
                      .occlusionTexture = use(from["occlusionTexture"]),
                      .emissiveTexture = use(from["emissiveTexture"]),
                      .alphaCutoff = from["alphaCutoff"].number(0.5),
                      .isDoubleSided = from["doubleSided"].isTrue(),
                      .isUnlit = static_cast<bool>(from["extensions"]["KHR_materials_unlit"])};
    if (from["alphaMode"].text("") == "MASK") material.alphaMode = AlphaMode::Mask;
    if (from["alphaMode"].text("") == "BLEND") material.alphaMode = AlphaMode::Blend;
    for (double& channel : material.emissive) {
      channel *=
          from["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"].number(1);
    }
    if (const JsonValue glossy = from["extensions"]["KHR_materials_pbrSpecularGlossiness"];
        glossy && !pbr) {
      material.baseColor = glossy["diffuseFactor"].numbers<4>({1, 1, 1, 1});
      material.baseColorTexture = use(glossy["diffuseTexture"]);
      material.metallic = 0;
      material.roughness = 1 - glossy["glossinessFactor"].number(1);
    }
    return material;
  }

 private:
  std::optional<TextureUse> use(const JsonValue& info) {
    if (!info) return {};
    const JsonValue texture = file_["textures"].at(info["index"]);
    // Its only image is then an extension's, such as WebP or KTX2, which is listed as left out.
    if (!texture["source"]) return {};
    const auto [image, isNew] = images_.emplace(texture["source"].whole(), model_.images.size());
    if (isNew) model_.images.push_back(file_.image(texture["source"]));

    const JsonValue transform = info["extensions"]["KHR_texture_transform"];
    TextureUse result{.image = image->second, .transform = uvTransformOf(transform)};
    if (texture["sampler"]) applySampler(file_["samplers"].at(texture["sampler"]), result);
    const uint32_t set = transform["texCoord"].whole(info["texCoord"].whole(0));
    if (set > 0) result.uv += std::to_string(set);
    return result;
  }

  GltfFile& file_;
  Model& model_;
  std::map<uint32_t, uint32_t> images_;
};

}  // namespace

void readGltfMaterials(GltfFile& file, Model& model) {
  MaterialReader reader(file, model);
  for (const JsonValue& material : file["materials"].elements()) {
    model.materials.push_back(reader.read(material));
  }
  model.materials.push_back(reader.read({nullptr, {}}));
}

}  // namespace matiz::scene::mesh::formats
