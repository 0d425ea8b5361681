#include "scene/file/project.hpp"

#include "ir/walk.hpp"

namespace matiz::scene::file {

ir::GlobalId Pass::findResource(std::string_view variable) const {
  if (!module) return {};
  for (const ir::GlobalId id : module->globals.ids()) {
    const ir::AddressSpace space = (*module)[id].space;
    const bool isResource = space == ir::AddressSpace::Handle || space == ir::AddressSpace::Storage;
    if (isResource && module->nameOf(id) == variable) return id;
  }
  return {};
}

std::vector<ir::GlobalId> Pass::storedTextures() const {
  std::vector<ir::GlobalId> stored;
  if (!module) return stored;
  for (const ir::EntryPoint& entry : module->entryPoints) {
    for (const ir::GlobalId id : ir::usedGlobals(*module, entry.function)) {
      const ir::TextureType& type = (*module)[(*module)[id].type].texture;
      if (type.storageFormat && type.access != ir::Access::Read) stored.push_back(id);
    }
  }
  return stored;
}

bool Pass::attaches(std::string_view texture) const {
  return findNamed(colors, texture) != nullptr || (depth && depth->name.text == texture);
}

bool Pass::writes(std::string_view texture) const {
  const std::vector<ir::GlobalId> stored = storedTextures();
  return attaches(texture) || std::any_of(stored.begin(), stored.end(), [&](ir::GlobalId id) {
           const BindSpec* bind = findNamed(binds, module->nameOf(id));
           return bind != nullptr && bind->resource.text == texture;
         });
}

BindSpec& bindOf(Pass& pass, const std::string& variable) {
  BindSpec* bind = findNamed(pass.binds, variable);
  if (bind == nullptr) bind = &pass.binds.emplace_back(BindSpec{{variable, pass.name.place}});
  if (bind->resource.text.empty()) bind->resource = bind->name;
  return *bind;
}

}  // namespace matiz::scene::file
