#include "glsl/uniforms.hpp"

#include "base/round_up.hpp"
#include "ir/layout.hpp"

namespace matiz::glsl {
namespace {

using ir::AddressSpace;
using ir::Packing;

constexpr uint32_t kMostLooseBytes = 1U << 30;
constexpr std::string_view kReadOnly = "a uniform";

ValueId addLoose(Context& context, const Declarator& data) {
  const ir::Layout layout = ir::layoutOf(context.module.types, data.type, Packing::Std140);
  const uint32_t offset = roundUp(context.linkage.looseBytes, layout.align);
  context.linkage.looseBytes = offset + layout.size;
  if (context.linkage.looseBytes > kMostLooseBytes) {
    throw context.error(data.span, "the uniforms take more than {} bytes", kMostLooseBytes);
  }
  return addBoundGlobal(context, data, {.space = AddressSpace::Uniform, .looseOffset = offset})
      .value;
}

Resource addTexture(Context& context, const Declarator& declarator, TypeId samplerType) {
  if (!declarator.type || !samplerType) {
    const Declarator alone{declarator.name, declarator.span,
                           samplerType ? samplerType : declarator.type};
    const ValueId handle = addBoundGlobal(context, alone, {.space = AddressSpace::Handle}).value;
    return samplerType ? Resource{.sampler = handle} : Resource{handle};
  }
  ir::Global& texture = addBoundGlobal(context, declarator, {.space = AddressSpace::Handle});
  const std::string name = std::string(declarator.name).append("_sampler");
  const ValueId sampler =
      addBoundGlobal(context, {name, declarator.span, samplerType}, {.space = AddressSpace::Handle})
          .value;
  texture.sampler = context.module[sampler].global();
  return {texture.value, sampler};
}

Uniform addUniform(Context& context, const Declarator& declarator) {
  const TypeFacts facts = context.types.facts(declarator.type);
  Uniform uniform{declarator};
  if (facts.data) {
    uniform.data =
        addLoose(context, {declarator.name, declarator.span, facts.data, declarator.precision});
  }
  uniform.firstResource = addSamplers(context, declarator, [&](const auto& texture, TypeId type) {
    return addTexture(context, texture, type);
  });
  return uniform;
}

void checkSameUniform(const Context& context, const Declarator& first, const Declarator& second) {
  const bool comparesPrecision = context.features.isStrict && !context.features.highpByDefault;
  std::string problem;
  if (!context.types.match(first.type, second.type, comparesPrecision)) {
    problem = context.types.difference(second.type, first.type);
  } else if (comparesPrecision && first.precision != second.precision) {
    problem = "has another precision";
  }
  if (problem.empty()) return;
  throw context.conflict(second.span,
                         fmt::format("uniform '{}' {} in the other stage", second.name, problem),
                         first.span);
}

}  // namespace

ir::Global& addBoundGlobal(Context& context, const Declarator& declarator, ir::Global global) {
  global.type = declarator.type;
  if (!global.looseOffset) global.binding.binding = context.linkage.nextBinding++;
  if (global.space == AddressSpace::Uniform) {
    global.access = ir::Access::Read;
    global.packing = Packing::Std140;
  }
  ir::Module& module = context.module;
  ir::Global& added =
      module[module.addGlobal(std::string(declarator.name), global, {}, declarator.span)];
  module[added.value].precision = declarator.precision;
  return added;
}

Symbol& declareUniform(Context& context, const Declarator& declarator) {
  Symbol& symbol =
      context.declare({.name = declarator.name, .span = declarator.span, .whyReadOnly = kReadOnly});
  const auto [entry, isNew] = context.linkage.uniforms.try_emplace(declarator.name);
  Uniform& uniform = entry->second;
  if (isNew) {
    uniform = addUniform(context, declarator);
  } else {
    checkSameUniform(context, uniform.declarator, declarator);
  }
  symbol.type = uniform.declarator.type;
  symbol.value = uniform.data;
  symbol.isPlace = static_cast<bool>(uniform.data);
  symbol.firstResource = uniform.firstResource;
  return symbol;
}

uint32_t addSamplers(Context& context, const Declarator& whole, const MakeSampler& make) {
  std::vector<Resource>& resources = context.linkage.resources;
  const auto first = static_cast<uint32_t>(resources.size());
  const ir::Type& type = context.module[whole.type];
  if (type.kind == TypeKind::Texture) {
    resources.push_back(make(whole, context.module.types.sampler(type.texture.depth)));
  } else if (type.kind == TypeKind::Sampler) {
    resources.push_back(make({whole.name, whole.span}, whole.type));
  } else if (context.types.facts(whole.type).isSeparateTexture) {
    resources.push_back(make({whole.name, whole.span, type.members[0].type, whole.precision}, {}));
  } else if (context.types.facts(whole.type).resources != 0) {
    for (uint32_t i = 0; i < type.count; ++i) {
      const std::string path = fmt::format("{}[{}]", whole.name, i);
      addSamplers(context, {path, whole.span, type.element, whole.precision}, make);
    }
    for (const ir::Member& member : type.members) {
      const std::string path = fmt::format("{}.{}", whole.name, member.name);
      addSamplers(context, {path, whole.span, member.type, member.precision}, make);
    }
  }
  return first;
}

}  // namespace matiz::glsl
