#include "scene/file/project.hpp"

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

bool Pass::attaches(std::string_view texture) const {
  return findNamed(colors, texture) != nullptr || (depth && depth->name.text == texture);
}

std::vector<std::string> Pass::written() const {
  std::vector<std::string> names;
  names.reserve(colors.size() + 1 + storedTextures.size());
  for (const ColorSpec& color : colors) names.push_back(color.name.text);
  if (depth) names.push_back(depth->name.text);
  for (const ir::GlobalId id : storedTextures) {
    if (const BindSpec* bind = findNamed(binds, module->nameOf(id))) {
      names.push_back(bind->resource.text);
    }
  }
  return names;
}

bool Pass::writes(std::string_view texture) const {
  return std::ranges::count(written(), texture) != 0;
}

BindSpec& bindOf(Pass& pass, const std::string& variable) {
  BindSpec* bind = findNamed(pass.binds, variable);
  if (bind == nullptr) bind = &pass.binds.emplace_back(BindSpec{{variable, pass.name.place}});
  if (bind->resource.text.empty()) bind->resource = bind->name;
  return *bind;
}

}  // namespace matiz::scene::file
