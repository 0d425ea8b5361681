#include "wgsl/reflect.hpp"

#include <algorithm>

#include "ir/layout.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;

Reflection::ResourceKind kindOf(const Module& module, const Global& global) {
  using Kind = Reflection::ResourceKind;
  if (global.space == AddressSpace::Uniform) return Kind::UniformBuffer;
  if (global.space == AddressSpace::Storage) return Kind::StorageBuffer;
  return module[global.type].kind == TypeKind::Texture ? Kind::Texture : Kind::Sampler;
}

/// Adds a Uniform or Storage global to the buffer that it lies in.
void addContents(const Module& module, GlobalId id, Reflection::Resource& buffer) {
  buffer.size = std::max(buffer.size, bufferEnd(module.types, module[id]));
  for (Field& field : listedFieldsOf(module, id)) {
    buffer.fields.emplace_back(std::move(field.path), std::string(),
                               simpleTypeName(module[field.type]), field.offset, field.arrayLength,
                               field.arrayStride, field.matrixStride);
  }
}

Reflection::Resource describe(const Module& module, GlobalId id) {
  const Global& global = module[id];
  Reflection::Resource resource{.name = module.nameOf(id),
                                .kind = kindOf(module, global),
                                .binding = global.binding,
                                .isTargetHeight = global.isTargetHeight};
  if (global.space != AddressSpace::Handle) addContents(module, id, resource);
  return resource;
}

class Reflector {
 public:
  Reflector(const Module& module, const Symbols& symbols, const DeclaredResources& declared)
      : module_(module), symbols_(symbols), declared_(declared) {}

  Reflection run() const {
    Reflection reflection;
    for (const Entry& entry : symbols_.entries()) {
      reflection.entryPoints.push_back({entry.point->name, symbols_[entry.point->function],
                                        entry.point->stage, locations(entry.inputs),
                                        locations(entry.outputs)});
    }
    for (const GlobalId id : module_.globals.ids()) {
      if (!module_[id].isResource()) continue;
      std::vector<Stage> stages = stagesUsing(id);
      if (stages.empty()) continue;
      reflection.resources.push_back(resource(id));
      reflection.resources.back().stages = std::move(stages);
    }
    std::ranges::stable_sort(reflection.resources, {}, &Reflection::Resource::binding);
    for (const ValueId id : module_[module_.root].instructions) {
      const Instruction& value = module_[id];
      if (value.op != Op::Override) continue;
      reflection.overrides.push_back({value.name, symbols_[id], symbols_[value.type]});
      if (value.immediate != 0) reflection.overrides.back().id = value.immediate - 1;
    }
    return reflection;
  }

 private:
  std::vector<Reflection::Location> locations(const StageStruct& structure) const {
    std::vector<Reflection::Location> list;
    for (const auto& [name, id] : structure.members) {
      const Global& global = module_[id];
      if (global.io.builtin != BuiltinValue::None) continue;
      list.push_back({module_.nameOf(id), name, symbols_[global.type], global.io.location});
    }
    return list;
  }

  std::vector<Stage> stagesUsing(GlobalId id) const {
    std::vector<Stage> stages;
    for (const Entry& entry : symbols_.entries()) {
      if (entry.usesGlobal[id.index] && std::ranges::count(stages, entry.point->stage) == 0) {
        stages.push_back(entry.point->stage);
      }
    }
    return stages;
  }

  Reflection::Resource resource(GlobalId id) const {
    const Global& global = module_[id];
    const auto found = declared_.find(global.value);
    const bool isGathered = found == declared_.end() && global.space == AddressSpace::Uniform;
    Reflection::Resource resource;
    if (found != declared_.end()) {
      resource = found->second;
    } else {
      resource = isGathered ? gathered(global) : describe(module_, id);
    }
    resource.writtenName = symbols_[global.value];
    resource.type = symbols_[global.type];
    const size_t prefix = isGathered ? 0 : resource.name.size();
    for (Reflection::Field& field : resource.fields) {
      field.writtenName =
          symbols_.writtenPath(global.type, std::string_view(field.name).substr(prefix));
      if (prefix != 0) field.writtenName.insert(0, resource.writtenName);
    }
    if (resource.name.empty()) resource.name = module_[global.type].name;
    return resource;
  }

  /// The buffer that holds the loose uniforms of a binding.
  Reflection::Resource gathered(const Global& buffer) const {
    Reflection::Resource all{.name = module_[buffer.value].name, .binding = buffer.binding};
    all.fields.reserve(module_[buffer.type].members.size());
    for (const GlobalId id : module_.globals.ids()) {
      const Global& part = module_[id];
      if (part.looseOffset && part.binding == buffer.binding) addContents(module_, id, all);
    }
    if (!std::ranges::is_sorted(all.fields, {}, &Reflection::Field::offset)) {
      std::ranges::stable_sort(all.fields, {}, &Reflection::Field::offset);
    }
    const auto repeats = std::ranges::unique(all.fields, {}, &Reflection::Field::offset);
    all.fields.erase(repeats.begin(), repeats.end());
    return all;
  }

  const Module& module_;
  const Symbols& symbols_;
  const DeclaredResources& declared_;
};

}  // namespace

DeclaredResources declaredResources(const Module& module) {
  DeclaredResources resources;
  for (const GlobalId id : module.globals.ids()) {
    const Global& global = module[id];
    if (global.isResource() && global.space != AddressSpace::Handle && !global.looseOffset) {
      resources.emplace(global.value, describe(module, id));
    }
  }
  return resources;
}

Reflection reflect(const Module& module, const Symbols& symbols,
                   const DeclaredResources& declared) {
  return Reflector(module, symbols, declared).run();
}

}  // namespace matiz::wgsl
