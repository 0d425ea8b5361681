// A model's draws with its own materials.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "scene/budget.hpp"
#include "scene/entry_points.hpp"
#include "scene/image_file.hpp"
#include "scene/mesh/drawer.hpp"
#include "scene/mesh/draws.hpp"
#include "scene/mesh/shading/material_module.hpp"
#include "scene/uniforms.hpp"

namespace matiz::scene::mesh {
namespace {

using frame::BlendFactor;

constexpr frame::Blend kOver{{.src = BlendFactor::SrcAlpha, .dst = BlendFactor::OneMinusSrcAlpha},
                             {.src = BlendFactor::One, .dst = BlendFactor::OneMinusSrcAlpha}};

/// The instances that share a material and a shader.
struct Batch {
  frame::RenderPipeline pipeline;
  std::vector<Matrix> transforms;
  std::vector<size_t> draws;  ///< Their places in the pass.
};

class MaterialBinder {
 public:
  MaterialBinder(frame::Frame& frame, const Model& model) : frame_(frame), model_(model) {}

  frame::RenderPipeline pipelineFor(const ShaderFeatures& features, frame::RenderPipeline state) {
    std::shared_ptr<const ir::Module>& module = modules_[features];
    if (!module) module = std::make_shared<const ir::Module>(makeMaterialModule(features));
    state.vertex = shaderOf(module, ir::Stage::Vertex);
    state.fragment = shaderOf(module, ir::Stage::Fragment);
    if (features.alphaMode == AlphaMode::Blend) {
      state.colors = {{kOver}};
      state.depthStencil.write = false;
    }
    return state;
  }

  std::vector<frame::Binding> bind(const std::shared_ptr<const ir::Module>& module,
                                   const Material& material) {
    try {
      std::vector<frame::Binding> bindings = bindUniforms(module, material);
      for (const MaterialMap& map : kMaterialMaps) {
        if (const std::optional<TextureUse>& use = material.*map.use)
          bindMap(*module, map, *use, bindings);
      }
      return bindings;
    } catch (const Error& error) {
      throw inputError("{}: {}", model_.path, error.message());
    }
  }

 private:
  std::vector<frame::Binding> bindUniforms(const std::shared_ptr<const ir::Module>& module,
                                           const Material& material) {
    Uniforms uniforms(module);
    for (const UniformSetting& setting : uniformsOf(material)) {
      if (uniforms.declares(setting.name)) uniforms.set(setting);
    }
    std::vector<frame::Binding> bindings;
    for (auto& [point, bytes] : uniforms.buffers({}, ValueGuess::First)) {
      const frame::Buffer buffer{"material " + material.name, bytes.size(),
                                 frame::share(std::move(bytes))};
      bindings.push_back({point, frame::BufferRange{frame_.buffers.add(buffer)}});
    }
    return bindings;
  }

  void bindMap(const ir::Module& module, const MaterialMap& map, const TextureUse& use,
               std::vector<frame::Binding>& bindings) {
    for (const ir::GlobalId id : module.globals.ids()) {
      if (module[id].space != ir::AddressSpace::Handle || !module.nameOf(id).starts_with(map.name))
        continue;
      if (module[module[id].type].kind == ir::TypeKind::Sampler) {
        bindings.push_back({module[id].binding, frame_.samplers.add(use.sampler)});
      } else {
        bindings.push_back({module[id].binding, frame::TextureView{textureOf(use, map.isSrgb)}});
      }
    }
  }

  frame::TextureId textureOf(const TextureUse& use, bool isSrgb) {
    frame::TextureId& id = textures_[{use.image, isSrgb, use.isMipmapped}];
    if (id) return id;
    const auto& [name, embedded] = model_.images[use.image];
    frame::Image image = embedded ? decodeImage(name, *embedded) : readImage(name);
    if (image.format != ir::TextureFormat::RGBA8Unorm) {
      image.bytes = frame::convertTexels(image.bytes, image.format, ir::TextureFormat::RGBA8Unorm);
    }
    image.format = isSrgb ? ir::TextureFormat::RGBA8UnormSrgb : ir::TextureFormat::RGBA8Unorm;
    frame::Texture texture =
        frame::makeTexture(name, std::move(image), ir::Dimension::D2, use.isMipmapped);
    texture.followsScreen = false;
    return id = frame_.textures.add(std::move(texture));
  }

  frame::Frame& frame_;
  const Model& model_;
  std::map<ShaderFeatures, std::shared_ptr<const ir::Module>> modules_;
  std::map<std::tuple<uint32_t, bool, bool>, frame::TextureId> textures_;
};

/// Before any is decoded.
void checkImageSizes(const frame::Frame& frame, const Model& model) {
  std::set<uint32_t> images;
  for (const Primitive& primitive : model.primitives) {
    for (const MaterialMap& map : kMaterialMaps) {
      if (const auto& use = model.materials[primitive.material].*map.use) images.insert(use->image);
    }
  }
  Budget budget = Budget::of(frame);
  for (const uint32_t image : images) {
    const auto& [name, embedded] = model.images[image];
    frame::Texture shape = embedded ? measureImage(name, *embedded) : measureImage(name);
    shape.format = ir::TextureFormat::RGBA8Unorm;
    budget.add(shape);
  }
}

/// In the model's order, but with what blends after what does not.
std::vector<Instance> inDrawingOrder(const Model& model) {
  std::vector<Instance> instances = model.instances;
  std::stable_partition(instances.begin(), instances.end(), [&](const Instance& instance) {
    return model.materials[model.primitives[instance.primitive].material].alphaMode !=
           AlphaMode::Blend;
  });
  return instances;
}

}  // namespace

ModelDraws addShadedDraws(frame::Frame& frame, frame::RenderPass& pass, const Model& model,
                          const frame::RenderPipeline& state, std::optional<frame::Cull> cull) {
  const ir::Encoding target =
      ir::info(frame.textures[pass.colors.at(0).view.texture].format).encoding;
  checkImageSizes(frame, model);
  MaterialBinder binder(frame, model);
  Drawer drawer(frame, model);
  std::map<std::pair<uint32_t, ShaderFeatures>, Batch> batches;
  for (const Instance& instance : inDrawingOrder(model)) {
    const Primitive& primitive = model.primitives[instance.primitive];
    const Material& material = model.materials[primitive.material];
    const ShaderFeatures features = featuresOf(material, primitive, target);
    Batch& batch = batches[{primitive.material, features}];
    if (batch.draws.empty()) {
      batch.pipeline = binder.pipelineFor(features, state);
      batch.pipeline.cull =
          cull.value_or(material.isDoubleSided ? frame::Cull::None : frame::Cull::Back);
    }
    batch.transforms.push_back(instance.transform);
    batch.draws.push_back(pass.draws.size());
    pass.draws.push_back(drawer.draw(instance, batch.pipeline));
  }

  ModelDraws draws{.assumed = drawer.assumed()};
  for (const auto& [key, batch] : batches) {
    const std::vector<frame::Binding> bindings =
        binder.bind(batch.pipeline.vertex.module, model.materials[key.first]);
    auto fitted = draws.placement.add(frame, batch.pipeline, bindings, batch.transforms);
    for (size_t i = 0; i < fitted.size(); ++i)
      pass.draws[batch.draws[i]].bindings = std::move(fitted[i]);
  }
  draws.assumed.push_back(
      {"lights", "a key, a fill and a rim light and a sky, on metallic-roughness materials",
       "your own shader, with --mesh"});
  return draws;
}

}  // namespace matiz::scene::mesh
