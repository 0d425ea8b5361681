#include <map>

#include "base/words.hpp"
#include "ir/walk.hpp"
#include "scene/file/project.hpp"
#include "scene/limits.hpp"
#include "scene/mesh/draws.hpp"
#include "scene/mesh/read.hpp"
#include "scene/sources.hpp"
#include "transform/add_fullscreen_vertex.hpp"
#include "transform/widen_outputs.hpp"

namespace matiz::scene::file {
namespace {

using ir::Stage;

mesh::Matrix product(const mesh::Matrix& left, const mesh::Matrix& right) {
  mesh::Matrix result{};
  for (size_t i = 0; i < result.size(); ++i) {
    for (size_t k = 0; k < 4; ++k) result[i] += left[(k * 4) + (i % 4)] * right[(i / 4 * 4) + k];
  }
  return result;
}

/// All but its instances and cameras. Returns the number that its first primitive gets.
uint32_t appendParts(mesh::Model& all, const mesh::Model& part) {
  const auto first = static_cast<uint32_t>(all.primitives.size());
  for (const mesh::Primitive& primitive : part.primitives) {
    all.primitives.emplace_back(primitive).material += all.materials.size();
  }
  for (const mesh::Material& original : part.materials) {
    mesh::Material& material = all.materials.emplace_back(original);
    for (auto* use :
         {&material.baseColorTexture, &material.metallicRoughnessTexture, &material.normalTexture,
          &material.occlusionTexture, &material.emissiveTexture}) {
      if (*use) (*use)->image += all.images.size();
    }
  }
  all.images.insert(all.images.end(), part.images.begin(), part.images.end());
  all.leftOut.insert(part.leftOut.begin(), part.leftOut.end());
  return first;
}

void appendInstances(mesh::Model& all, const mesh::Model& part, uint32_t firstPrimitive,
                     const mesh::Matrix& transform) {
  limits::checkCount(all.instances.size() + part.instances.size(), limits::kInstances, "instances");
  for (const mesh::Instance& instance : part.instances) {
    all.instances.push_back(
        {firstPrimitive + instance.primitive, product(transform, instance.transform)});
  }
  if (transform == mesh::kIdentity) {
    all.cameras.insert(all.cameras.end(), part.cameras.begin(), part.cameras.end());
  }
}

std::vector<ir::GlobalId> storedTexturesOf(const ir::Module& module) {
  std::vector<ir::GlobalId> stored;
  for (const ir::EntryPoint& entry : module.entryPoints) {
    for (const ir::GlobalId id : ir::usedGlobals(module, entry.function)) {
      const ir::TextureType& type = module[module[id].type].texture;
      if (type.storageFormat && type.access != ir::Access::Read) stored.push_back(id);
    }
  }
  return stored;
}

bool hasWgslName(const std::string& path) {
  return lowerCase(path).ends_with(".wgsl");
}

/// The entry points that `entry` names, and for a stage that it leaves open the only one there is.
std::vector<ir::EntryPoint> chooseEntries(const Pass& pass,
                                          const std::vector<ir::EntryPoint>& all) {
  std::vector<std::string_view> names;
  names.reserve(all.size());
  for (const ir::EntryPoint& entry : all) names.push_back(entry.name);
  for (const Name& name : pass.entries) {
    if (std::find(names.begin(), names.end(), name.text) != names.end()) continue;
    throw name.place.error("the shader has no entry point '{}'{}", name.text,
                           didYouMean(name.text, names));
  }
  std::map<Stage, std::vector<ir::EntryPoint>> named;
  std::map<Stage, std::vector<ir::EntryPoint>> open;
  for (const ir::EntryPoint& entry : all) {
    const bool isNamed = std::any_of(pass.entries.begin(), pass.entries.end(),
                                     [&](const Name& name) { return name.text == entry.name; });
    (isNamed ? named : open)[entry.stage].push_back(entry);
  }
  const bool canRender = open.contains(Stage::Vertex) || open.contains(Stage::Fragment);
  const bool isCompute = named.empty()
                             ? open.contains(Stage::Compute) && (pass.dispatch || !canRender)
                             : named.contains(Stage::Compute);
  named.merge(open);
  std::vector<ir::EntryPoint> chosen;
  for (const auto& [stage, entries] : named) {
    if ((stage == Stage::Compute) != isCompute) continue;
    if (entries.size() > 1) {
      throw pass.shaders.back().place.error("both '{}' and '{}' could run; name one with 'entry'",
                                            entries[0].name, entries[1].name);
    }
    chosen.push_back(entries[0]);
  }
  return chosen;
}

void checkKeysFit(const Pass& pass) {
  if (const auto& key = pass.isCompute() ? pass.renderKey : pass.computeKey) {
    throw key->place.error("'{}' is a {} pass, which takes no '{}'", pass.name.text,
                           pass.isCompute() ? "compute" : "render", key->text);
  }
  if (!pass.hasOwnVertex && (pass.vertices || pass.instances > 1 || pass.topology)) {
    throw pass.name.place.error(
        "'vertices', 'instances' and 'topology' need a vertex shader, and "
        "pass '{}' has none",
        pass.name.text);
  }
}

class ProgramReader {
 public:
  ProgramReader(Project& project, const SourceOptions& options)
      : project_(project), options_(options) {}

  Pass read(PassSpec spec, bool isLast) {
    Pass pass{std::move(spec)};
    if (!pass.meshes.empty()) pass.model = pass.name.place.blame([&] { return readModels(pass); });
    if (!pass.shaders.empty()) {
      pass.shaders.back().place.blame([&] { readShaders(pass, isLast); });
    } else if (pass.listsTargets && pass.colors.empty()) {
      ir::Module module;
      mesh::addMeshVertex(module);
      pass.module = std::make_shared<const ir::Module>(std::move(module));
    }
    checkKeysFit(pass);
    return pass;
  }

 private:
  std::shared_ptr<const mesh::Model> readModels(const Pass& pass) {
    mesh::Model all{.path = pass.meshes[0].source.text, .name = pass.name.text};
    // The uses of one file share its primitives, materials and images.
    std::map<std::string, uint32_t> firstPrimitives;
    for (const MeshSpec& spec : pass.meshes) {
      const std::string& source = spec.source.text;
      if (!models_.contains(source)) {
        models_[source] = spec.source.place.blame([&] { return mesh::readModel(source); });
        project_.filesRead.push_back(source);
      }
      const mesh::Model& part = models_[source];
      if (!firstPrimitives.contains(source)) firstPrimitives[source] = appendParts(all, part);
      appendInstances(all, part, firstPrimitives[source], spec.transform);
    }
    mesh::checkDrawnCounts(all);
    return std::make_shared<const mesh::Model>(std::move(all));
  }

  SourceOptions optionsFor(const Pass& pass, bool isLast) const {
    const SourceOptions& scene = project_.scene.source;
    SourceOptions options = options_;
    options.includeFolders.insert(options.includeFolders.end(), scene.includeFolders.begin(),
                                  scene.includeFolders.end());
    for (const std::vector<glsl::Define>* defines : {&pass.defines, &scene.defines}) {
      for (const glsl::Define& define : *defines) {
        const auto isSame = [&](const glsl::Define& other) { return other.name == define.name; };
        if (std::none_of(options.defines.begin(), options.defines.end(), isSame)) {
          options.defines.push_back(define);
        }
      }
    }
    options.common = pass.common.value_or(scene.common);
    std::erase_if(options.common, [&](const std::string& path) {
      return hasWgslName(path) != hasWgslName(pass.shaders.back().text);
    });
    options.keepsAlpha = !isLast || pass.colorDefaults.state.blend ||
                         (!pass.colors.empty() && pass.colors[0].state.blend);
    return options;
  }

  void readShaders(Pass& pass, bool isLast) {
    std::vector<std::string> paths;
    paths.reserve(pass.shaders.size());
    for (const Name& shader : pass.shaders) paths.push_back(shader.text);
    // A lone vertex shader is how a depth-only pass is written, so only a fragment shader is
    // paired.
    const std::vector<std::string> pair = withOtherStage(paths);
    Sources sources =
        readSources(pair.back() == paths.back() ? pair : paths, optionsFor(pass, isLast));
    std::vector<std::string>& filesRead = project_.filesRead;
    filesRead.insert(filesRead.end(), sources.filesRead.begin(), sources.filesRead.end());

    ir::Module& module = sources.module;
    pass.assumed = sources.assumed;
    project_.origins.push_back(sources.origin);
    pass.isMainImage = sources.origin.isMainImage;
    if (sources.hasAddedVertex && pass.model) {
      throw inputError("mainImage fills the screen, and cannot draw meshes");
    }
    module.entryPoints = chooseEntries(pass, module.entryPoints);
    if (module.entryPoints.empty()) throw inputError("the shader has no entry point");
    const bool hasVertex = module.findEntryPoint(Stage::Vertex) != nullptr;
    pass.hasOwnVertex = hasVertex && !sources.hasAddedVertex;
    if (ir::EntryPoint* fragment = module.findEntryPoint(Stage::Fragment)) {
      transform::widenOutputs(module, *fragment);
      if (!hasVertex && pass.model) mesh::addMeshVertex(module);
      if (!hasVertex && !pass.model) transform::addFullscreenVertex(module, *fragment);
    }
    pass.storedTextures = storedTexturesOf(module);
    pass.module = std::make_shared<const ir::Module>(std::move(module));
  }

  Project& project_;
  const SourceOptions& options_;
  std::map<std::string, mesh::Model> models_;
};

}  // namespace

void readPrograms(Project& project, const SourceOptions& options) {
  ProgramReader reader(project, options);
  std::vector<PassSpec> specs = std::exchange(project.scene.passes, {});
  for (PassSpec& spec : specs) {
    const bool isLast = &spec == &specs.back();
    project.passes.push_back(reader.read(std::move(spec), isLast));
  }
}

}  // namespace matiz::scene::file
