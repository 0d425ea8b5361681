#include "glsl/uniforms.hpp"

#include "glsl/type_syntax.hpp"
#include "ir/layout.hpp"

namespace matiz::glsl {
namespace {

using ir::AddressSpace;
using ir::Packing;

constexpr uint32_t kMostLooseBytes = 1U << 30;
constexpr std::string_view kReadOnly = "a uniform";

ir::Global& addGlobal(Context& context, const Declarator& declarator, ir::Global global) {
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

ValueId addLoose(Context& context, const Declarator& data) {
  const ir::Layout layout = ir::layoutOf(context.module.types, data.type, Packing::Std140);
  const uint32_t offset = ir::roundUp(context.linkage.looseBytes, layout.align);
  context.linkage.looseBytes = offset + layout.size;
  if (context.linkage.looseBytes > kMostLooseBytes) {
    throw context.error(data.span, "the uniforms take more than {} bytes", kMostLooseBytes);
  }
  return addGlobal(context, data, {.space = AddressSpace::Uniform, .looseOffset = offset}).value;
}

Resource addTexture(Context& context, const Declarator& declarator, TypeId samplerType) {
  ir::Global& texture = addGlobal(context, declarator, {.space = AddressSpace::Handle});
  const std::string name = fmt::format("{}_sampler", declarator.name);
  const ValueId sampler =
      addGlobal(context, {name, declarator.span, samplerType}, {.space = AddressSpace::Handle})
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
    const std::string there = context.nameOf(first.type);
    const std::string here = context.nameOf(second.type);
    problem = here == there ? fmt::format("has another definition of '{}'", here)
                            : fmt::format("is '{}' here but '{}'", here, there);
  } else if (comparesPrecision && first.precision != second.precision) {
    problem = "has another precision";
  }
  if (problem.empty()) return;
  throw context.conflict(second.span,
                         fmt::format("uniform '{}' {} in the other stage", second.name, problem),
                         first.span);
}

BlockLayout overlay(BlockLayout outer, const BlockLayout& inner) {
  if (!inner.packing.empty()) outer.packing = inner.packing;
  if (inner.isRowMajor) outer.isRowMajor = inner.isRowMajor;
  return outer;
}

TypeId parseBlockType(Context& context, const Token& name, const BlockLayout& layout) {
  std::vector<bool> rowMajor;
  std::vector<ir::Member> members = parseMembers(context, [&](const Qualifiers& qualifiers) {
    allowOnly(context, qualifiers, {Keyword::Layout, Keyword::Uniform}, "a member of a block");
    checkLayout(context, qualifiers, true);
    if (!qualifiers.layout.packing.empty()) {
      throw context.error(qualifiers.written[0].token->span, "'{}' is only for a whole block",
                          qualifiers.layout.packing);
    }
    rowMajor.push_back(*overlay(layout, qualifiers.layout).isRowMajor);
  });
  for (const ir::Member& member : members) {
    if (context.types.facts(member.type).resources != 0) {
      throw context.error(name.span, "a block cannot hold a sampler such as '{}'", member.name);
    }
  }
  const TypeId type =
      context.types.addBlock(std::string(name.text), std::move(members), std::move(rowMajor));
  checkLimits(context, type, name.span);
  return type;
}

/// An array of blocks has a binding for each.
uint32_t addBlocks(Context& context, const Declarator& instance, TypeId block) {
  std::vector<Resource>& resources = context.linkage.resources;
  const auto first = static_cast<uint32_t>(resources.size());
  for (uint32_t i = 0; i < context.types.facts(instance.type).resources; ++i) {
    const std::string name = instance.type == block ? std::string(instance.name)
                                                    : fmt::format("{}[{}]", instance.name, i);
    const Declarator data{name, instance.span, context.types.facts(block).data};
    resources.push_back({addGlobal(context, data, {.space = AddressSpace::Uniform}).value});
  }
  return first;
}

bool isSameBlock(const Context& context, const Uniform& first, const Uniform& second) {
  const auto rowMajorOf = [&](TypeId type) {
    const ir::Type& shape = context.module[type];
    return context.types.rowMajorMembers(shape.kind == TypeKind::Array ? shape.element : type);
  };
  const TypeId a = first.declarator.type;
  const TypeId b = second.declarator.type;
  return context.types.match(a, b, context.features.isStrict) && first.layout == second.layout &&
         rowMajorOf(a) == rowMajorOf(b);
}

void declareBlockNames(Context& context, const Declarator& instance, const Uniform& block) {
  Symbol symbol{.name = instance.name,
                .span = instance.span,
                .type = block.declarator.type,
                .whyReadOnly = kReadOnly,
                .firstResource = block.firstResource};
  if (!instance.name.empty()) {
    context.declare(symbol);
    return;
  }
  const std::vector<ir::Member>& members = context.module[symbol.type].members;
  for (uint32_t i = 0; i < members.size(); ++i) {
    symbol.name = members[i].name;
    symbol.blockMember = i;
    context.declare(symbol);
  }
}

}  // namespace

Symbol& declareUniform(Context& context, const Declarator& declarator) {
  Symbol& symbol =
      context.declare({.name = declarator.name, .span = declarator.span, .whyReadOnly = kReadOnly});
  const auto [entry, isNew] = context.linkage.uniforms.try_emplace(declarator.name);
  Uniform& uniform = entry->second;
  if (isNew) uniform = addUniform(context, declarator);
  checkSameUniform(context, uniform.declarator, declarator);
  symbol.type = uniform.declarator.type;
  symbol.value = uniform.data;
  symbol.isPlace = static_cast<bool>(uniform.data);
  symbol.firstResource = uniform.firstResource;
  return symbol;
}

void parseUniformBlock(Context& context, const Qualifiers& qualifiers) {
  Cursor& cursor = context.cursor;
  const Token& name = cursor.next();
  context.requireEs300(name.span, "a uniform block");
  allowOnly(context, qualifiers, {Keyword::Layout, Keyword::Uniform}, "a block");
  checkLayout(context, qualifiers, true);
  if (qualifiers.storage != Keyword::Uniform || qualifiers.precision != ir::Precision::None) {
    throw context.error(name.span, "a block must be declared as 'uniform {} {{'", name.text);
  }
  const BlockLayout layout = overlay(context.defaultLayout, qualifiers.layout);
  const TypeId type = parseBlockType(context, name, layout);
  context.declare({Symbol::Kind::Block, name.text, name.span});
  const Declarator instance = cursor.at(TokenKind::Word) ? parseDeclarator(context, {}, type)
                                                         : Declarator{"", name.span, type};
  requireSized(context, instance);
  cursor.expect(TokenKind::Semicolon, "';'");

  const Uniform declared{.declarator = {name.text, name.span, instance.type}, .layout = layout};
  const auto [entry, isNew] = context.linkage.blocks.emplace(name.text, declared);
  Uniform& block = entry->second;
  if (isNew) block.firstResource = addBlocks(context, instance, type);
  if (!isSameBlock(context, block, declared)) {
    throw context.conflict(
        name.span,
        fmt::format("block '{}' has other members or another layout in the other stage", name.text),
        block.declarator.span);
  }
  declareBlockNames(context, instance, block);
}

void setDefaultLayout(Context& context, const Qualifiers& qualifiers) {
  allowOnly(context, qualifiers, {Keyword::Layout, Keyword::Uniform}, "a default layout");
  checkLayout(context, qualifiers, true);
  context.defaultLayout = overlay(context.defaultLayout, qualifiers.layout);
}

uint32_t addSamplers(Context& context, const Declarator& whole, const MakeSampler& make) {
  std::vector<Resource>& resources = context.linkage.resources;
  const auto first = static_cast<uint32_t>(resources.size());
  const ir::Type& type = context.module[whole.type];
  if (type.kind == TypeKind::Texture) {
    resources.push_back(make(whole, context.module.types.sampler(type.texture.depth)));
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
