#include <filesystem>

#include "ir/walk.hpp"
#include "scene/file/project.hpp"
#include "scene/file/read_values.hpp"

namespace matiz::scene::file {
namespace {

void checkVariable(const Pass& pass, const Name& variable) {
  if (pass.findResource(variable.text)) return;
  std::vector<std::string_view> names;
  if (pass.module) {
    for (const ir::GlobalId id : pass.module->globals.ids()) {
      const std::string& name = pass.module->nameOf(id);
      if (pass.findResource(name)) names.push_back(name);
    }
  }
  throw variable.place.error(
      "the shader of pass '{}' declares no texture, sampler or storage buffer '{}'{}",
      pass.name.text, variable.text, didYouMean(variable.text, names));
}

void checkBufferBind(const Description& scene, const BindSpec& bind) {
  if (findNamed(scene.buffers, bind.resource.text) == nullptr &&
      findNamed(scene.textures, bind.resource.text) != nullptr) {
    throw bind.resource.place.error("'{}' is a storage buffer, but '{}' is a texture",
                                    bind.name.text, bind.resource.text);
  }
  if (bind.previous || bind.sampling.filter || bind.sampling.wrap || bind.sampling.compare) {
    throw bind.name.place.error("'{}' is a storage buffer, which takes only 'from'",
                                bind.name.text);
  }
  requireNamed(scene.buffers, bind.resource, "buffer");
}

/// A name that is no texture's, and has an extension, is a file's.
void checkTextureBind(Description& scene, const BindSpec& bind) {
  const Name& name = bind.resource;
  if (findNamed(scene.textures, name.text) != nullptr) return;
  if (findNamed(scene.buffers, name.text) != nullptr) {
    throw name.place.error("'{}' is a texture, but '{}' is a buffer", bind.name.text, name.text);
  }
  if (std::filesystem::path(name.text).has_extension() &&
      didYouMean(name.text, namesOf(scene.textures)).empty()) {
    scene.textures.push_back({name, TextureSetting{name.text, existingFile(name)}});
    return;
  }
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(pathOf(name), ignored)) {
    requireNamed(scene.textures, name, "texture");
  }
  scene.textures.push_back({name, TextureSetting{name.text, pathOf(name)}});
}

void bindByName(const Description& scene, Pass& pass) {
  const ir::Module& module = *pass.module;
  for (const ir::EntryPoint& entry : module.entryPoints) {
    for (const ir::GlobalId id : ir::usedGlobals(module, entry.function)) {
      const std::string& name = module.nameOf(id);
      const bool isTexture = module[module[id].type].kind == ir::TypeKind::Texture;
      const bool isBuffer = module[id].space == ir::AddressSpace::Storage;
      if ((isTexture && findNamed(scene.textures, name) != nullptr) ||
          (isBuffer && findNamed(scene.buffers, name) != nullptr)) {
        bindOf(pass, name);
      }
    }
  }
}

}  // namespace

void completeBinds(Project& project) {
  for (Pass& pass : project.passes) {
    for (BindSpec& bind : pass.binds) {
      checkVariable(pass, bind.name);
      const ir::Global& global = (*pass.module)[pass.findResource(bind.name.text)];
      if ((*pass.module)[global.type].kind == ir::TypeKind::Sampler) {
        if (bind.resource.text.empty() && !bind.previous) continue;
        throw bind.name.place.error("'{}' is a sampler, which takes only filter, wrap and compare",
                                    bind.name.text);
      }
      if (bind.resource.text.empty()) bind.resource = bind.name;
      if (global.space == ir::AddressSpace::Storage) {
        checkBufferBind(project.scene, bind);
      } else {
        checkTextureBind(project.scene, bind);
      }
    }
    if (pass.module) bindByName(project.scene, pass);
  }
}

}  // namespace matiz::scene::file
