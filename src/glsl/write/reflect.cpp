#include "glsl/write/reflect.hpp"

#include <algorithm>
#include <map>

#include "ir/layout.hpp"

namespace matiz::glsl::writing {
namespace {

using namespace ir;

/// A half is named as GLSL's extensions do, since a host must know that it takes two bytes.
std::string hostTypeName(const Type& type) {
  if (type.scalar != ScalarKind::Half) return simpleTypeName(type);
  return type.kind == TypeKind::Scalar ? "float16_t" : "f16" + simpleTypeName(type);
}

class Reflector {
 public:
  Reflector(const Plan& plan, const Symbols& symbols, Reflection& reflection)
      : module_(plan.module), symbols_(symbols), reflection_(reflection) {
    for (size_t i = 0; i < reflection.resources.size(); ++i) {
      positions_[{reflection.resources[i].binding, reflection.resources[i].writtenName}] = i;
    }
  }

  void run() {
    const EntryPoint& entry = symbols_.entry();
    reflection_.entryPoints.push_back(
        {entry.name, "main", entry.stage, locations(entry.inputs), locations(entry.outputs)});
    for (const ValueId id : symbols_.rootStatements()) {
      if (module_[id].op != Op::Global || !module_[module_[id].global()].isResource()) continue;
      const GlobalId global = module_[id].global();
      std::vector<Stage>& stages =
          (module_[global].space == AddressSpace::Handle ? texture(global) : buffer(global)).stages;
      if (std::ranges::count(stages, entry.stage) == 0) stages.push_back(entry.stage);
    }
    std::ranges::stable_sort(reflection_.resources, {}, &Reflection::Resource::binding);

    reflection_.overrides.clear();
    for (const ValueId id : module_[module_.root].instructions) {
      const Instruction& value = module_[id];
      if (value.op != Op::Override) continue;
      reflection_.overrides.push_back(
          {value.name, symbols_[id], hostTypeName(module_[value.type])});
      if (value.immediate != 0) reflection_.overrides.back().id = value.immediate - 1;
    }
  }

 private:
  std::vector<Reflection::Location> locations(const std::vector<GlobalId>& globals) const {
    std::vector<Reflection::Location> list;
    for (const GlobalId id : globals) {
      const Global& global = module_[id];
      if (global.io.builtin != BuiltinValue::None || !symbols_.uses(global.value)) continue;
      list.push_back(
          {module_.nameOf(id), symbols_[global.value], symbols_[global.type], global.io.location});
    }
    return list;
  }

  Reflection::Resource& findOrAdd(Reflection::Resource wanted) {
    std::vector<Reflection::Resource>& resources = reflection_.resources;
    const auto [entry, isNew] =
        positions_.try_emplace({wanted.binding, wanted.writtenName}, resources.size());
    return isNew ? resources.emplace_back(std::move(wanted)) : resources[entry->second];
  }

  Reflection::Resource& texture(GlobalId id) {
    const Global& global = module_[id];
    return findOrAdd({.name = module_.nameOf(id),
                      .writtenName = symbols_[global.value],
                      .kind = Reflection::ResourceKind::Texture,
                      .binding = global.binding,
                      .type = symbols_[global.type],
                      .sampler = global.sampler ? std::optional(module_[global.sampler].binding)
                                                : std::nullopt});
  }

  Reflection::Resource& buffer(GlobalId id) {
    const Global& global = module_[id];
    const std::string& name = module_.nameOf(id);
    const std::string& instance = symbols_[global.value];
    Reflection::Resource wanted{.name = name,
                                .binding = global.binding,
                                .size = bufferSizes_.at(global.binding),
                                .isTargetHeight = global.isTargetHeight,
                                .isLoose = !isBlock(module_, global)};
    if (global.looseOffset) {
      wanted.name = "uniforms";
    } else if (wanted.isLoose) {
      wanted.writtenName = instance;
      wanted.type = symbols_[global.type];
    } else {
      if (name.empty()) wanted.name = module_[global.type].name;
      wanted.writtenName = wanted.type = symbols_.blockName(global.value);
    }
    Reflection::Resource& resource = findOrAdd(std::move(wanted));

    // GL names a block's members by the block, if it has an instance name.
    std::string prefix = resource.isLoose || instance.empty() ? instance : resource.writtenName;
    if (name.empty() && !prefix.empty()) prefix += '.';
    for (Field& field : fieldsOf(module_, id)) {
      const auto place =
          std::ranges::lower_bound(resource.fields, field.offset, {}, &Reflection::Field::offset);
      if (place != resource.fields.end() && place->offset == field.offset) continue;
      std::string written =
          prefix + symbols_.writtenPath(global.type, field.path.substr(name.size()));
      resource.fields.insert(
          place, {std::move(field.path), std::move(written), hostTypeName(module_[field.type]),
                  field.offset, field.arrayLength, field.arrayStride, field.matrixStride});
    }
    return resource;
  }

  const Module& module_;
  const Symbols& symbols_;
  Reflection& reflection_;
  const std::map<BindingPoint, uint32_t> bufferSizes_ = bufferSizes(module_);
  /// In the reflection, by binding and written name.
  std::map<std::pair<BindingPoint, std::string>, size_t> positions_;
};

}  // namespace

void reflect(const Plan& plan, const Symbols& symbols, Reflection& reflection) {
  Reflector(plan, symbols, reflection).run();
}

}  // namespace matiz::glsl::writing
