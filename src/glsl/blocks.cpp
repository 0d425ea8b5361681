#include "glsl/blocks.hpp"

#include <algorithm>

#include "base/round_up.hpp"
#include "glsl/bindings.hpp"
#include "glsl/type_syntax.hpp"
#include "glsl/uniforms.hpp"
#include "ir/layout.hpp"

namespace matiz::glsl {
namespace {

BlockLayout overlay(BlockLayout outer, const BlockLayout& inner) {
  if (!inner.packing.empty()) outer.packing = inner.packing;
  if (inner.isRowMajor) outer.isRowMajor = inner.isRowMajor;
  return outer;
}

bool isStorage(const Qualifiers& block) {
  return block.storage == Keyword::Buffer;
}

/// std430 places all that a storage block may hold as WGSL does.
ir::Packing packingOf(const Qualifiers& block) {
  return isStorage(block) ? ir::Packing::Wgsl : ir::Packing::Std140;
}

bool isSameInBothPackings(const ir::Types& types, TypeId type) {
  using enum ir::Packing;
  const ir::Type& shape = types[type];
  if (shape.kind == TypeKind::Struct) {
    return ir::memberOffsets(types, type, Wgsl) == ir::memberOffsets(types, type, Std140) &&
           std::ranges::all_of(shape.members, [&](const ir::Member& m) {
             return isSameInBothPackings(types, m.type);
           });
  }
  return shape.isScalarOrVector() ||
         (ir::strideOf(types, type, Wgsl) == ir::strideOf(types, type, Std140) &&
          isSameInBothPackings(types, shape.element));
}

/// Collects a block's members, and widens those before a `layout(offset)` to reach it.
class BlockReader {
 public:
  BlockReader(Context& context, const Qualifiers& block, const BlockLayout& layout)
      : context_(context), block_(block), layout_(layout) {}

  TypeId read(const Token& name) {
    parseMembers(context_, [&](const Qualifiers& qualifiers, const Declarator& member) {
      check(qualifiers, member);
      add(qualifiers, member);
    });
    const TypeId type =
        context_.types.addBlock(std::string(name.text), std::move(members_), std::move(rowMajor_));
    checkLimits(context_, type, name.span);
    if (isStorage(block_) && layout_.packing == "std140" &&
        !isSameInBothPackings(context_.module.types, type)) {
      throw context_.error(name.span,
                           "a storage block that std140 pads is not supported; use std430");
    }
    return type;
  }

 private:
  void check(const Qualifiers& qualifiers, const Declarator& member) const {
    using enum Keyword;
    const bool isStored = isStorage(block_);
    allowOnly(context_, qualifiers,
              {Layout, block_.storage, isStored ? ReadOnly : None, isStored ? Memory : None},
              "a member of a block");
    checkLayout(context_, qualifiers, true);
    if (!qualifiers.layout.packing.empty()) {
      throw context_.error(qualifiers.written[0].token->span, "'{}' is only for a whole block",
                           qualifiers.layout.packing);
    }
    if (context_.types.facts(member.type).resources != 0) {
      throw context_.error(member.span, "a block cannot hold a sampler such as '{}'", member.name);
    }
    if (!members_.empty() && isUnsized(context_, members_.back().type)) {
      throw context_.error(member.span, "nothing can follow an array with no size");
    }
    const ir::Type& type = context_.module[member.type];
    const bool maySizeLater = isStored && type.kind == TypeKind::Array;
    requireSized(context_,
                 {.span = member.span, .type = maySizeLater ? type.element : member.type});
    if (isStored && context_.types.facts(member.type).hasBool) {
      throw context_.error(member.span, "a bool in a storage block is not supported; use a uint");
    }
  }

  void add(const Qualifiers& qualifiers, const Declarator& member) {
    const bool isRowMajor = *overlay(layout_, qualifiers.layout).isRowMajor;
    if (isStorage(block_) && isRowMajor && context_.types.facts(member.type).hasMatrix) {
      throw context_.error(member.span, "a row-major matrix in a storage block is not supported");
    }
    const TypeId stored = isRowMajor ? context_.types.transposed(member.type) : member.type;
    const ir::Layout own = ir::layoutOf(context_.module.types, stored, packingOf(block_));
    const uint32_t natural = roundUp(end_, own.align);
    uint32_t offset = qualifiers.offset.value_or(natural);
    if (offset < end_ || offset % own.align != 0) {
      throw context_.error(member.span, "the offset of '{}' must be a multiple of {} from {} on",
                           member.name, own.align, natural);
    }
    offset = roundUp(offset, qualifiers.align.value_or(block_.align.value_or(1)));
    if (offset != natural) {
      if (members_.empty()) {
        members_.push_back({"_padding", ir::kUint, member.precision});
        rowMajor_.push_back(false);
      }
      members_.back().size = offset - start_;
    }
    members_.push_back({std::string(member.name), member.type, member.precision});
    rowMajor_.push_back(isRowMajor);
    start_ = offset;
    end_ = offset + own.size;
  }

  Context& context_;
  const Qualifiers& block_;
  const BlockLayout& layout_;
  std::vector<ir::Member> members_;
  std::vector<bool> rowMajor_;
  /// Of the last member, in bytes.
  uint32_t start_ = 0;
  uint32_t end_ = 0;
};

/// An array of blocks has a binding for each.
uint32_t addBlocks(Context& context, const Qualifiers& qualifiers, const Declarator& instance,
                   TypeId block) {
  ir::Global model{.space = ir::AddressSpace::Uniform};
  if (isStorage(qualifiers)) {
    const bool isWritable = context.isFragment() && !qualifiers.has(Keyword::ReadOnly);
    model = {.space = ir::AddressSpace::Storage,
             .access = isWritable ? ir::Access::ReadWrite : ir::Access::Read};
  }
  std::vector<Resource>& resources = context.linkage.resources;
  const auto first = static_cast<uint32_t>(resources.size());
  const uint64_t count = context.types.facts(instance.type).resources;
  for (uint32_t i = 0; i < count; ++i) {
    const std::string name = instance.type == block ? std::string(instance.name)
                                                    : fmt::format("{}[{}]", instance.name, i);
    const Declarator data{name, instance.span, context.types.facts(block).data};
    resources.push_back({addBoundGlobal(context, data, model).value});
  }
  requestBindings(context, qualifiers, first, count);
  return first;
}

std::string_view whyReadOnly(const Context& context, const Qualifiers& qualifiers,
                             const Uniform& block) {
  if (!isStorage(qualifiers)) return "a uniform";
  if (qualifiers.has(Keyword::ReadOnly)) return "readonly";
  const ValueId pointer = context.linkage.resources[*block.firstResource].value;
  return context.module.typeOf(pointer).access == ir::Access::Read
             ? "a block of the vertex stage, which WebGPU lets no stage write"
             : "";
}

bool isSameBlock(const Context& context, const Uniform& first, const Uniform& second) {
  const auto rowMajorOf = [&](TypeId type) {
    while (context.module[type].kind == TypeKind::Array) type = context.module[type].element;
    return context.types.rowMajorMembers(type);
  };
  const TypeId a = first.declarator.type;
  const TypeId b = second.declarator.type;
  return context.types.match(a, b, context.features.isStrict) && first.layout == second.layout &&
         rowMajorOf(a) == rowMajorOf(b);
}

void declareBlockNames(Context& context, const Declarator& instance, const Uniform& block,
                       std::string_view whyReadOnly) {
  Symbol symbol{.name = instance.name,
                .span = instance.span,
                .type = block.declarator.type,
                .whyReadOnly = whyReadOnly,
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

BlockLayout& defaultLayoutFor(Context& context, const Qualifiers& qualifiers,
                              std::string_view subject) {
  using enum Keyword;
  const bool isStored = isStorage(qualifiers);
  allowOnly(context, qualifiers,
            {Layout, Uniform, Buffer, isStored ? ReadOnly : None, isStored ? Memory : None},
            subject);
  checkLayout(context, qualifiers, true);
  return isStored ? context.defaultStorageLayout : context.defaultLayout;
}

}  // namespace

void parseBufferBlock(Context& context, const Qualifiers& qualifiers) {
  Cursor& cursor = context.cursor;
  const Token& name = cursor.next();
  context.requireEs300(name.span, "a uniform block");
  const BlockLayout layout =
      overlay(defaultLayoutFor(context, qualifiers, "a block"), qualifiers.layout);
  if (qualifiers.storage == Keyword::None || qualifiers.precision != ir::Precision::None) {
    throw context.error(name.span, "a block must be declared as 'uniform {} {{'", name.text);
  }
  const TypeId type = BlockReader(context, qualifiers, layout).read(name);
  context.declare({Symbol::Kind::Block, name.text, name.span});
  const Declarator instance = cursor.at(TokenKind::Word) ? parseDeclarator(context, {}, type)
                                                         : Declarator{"", name.span, type};
  requireSized(context, instance);
  cursor.expect(TokenKind::Semicolon, "';'");

  const Uniform declared{.declarator = {name.text, name.span, instance.type}, .layout = layout};
  const auto [entry, isNew] = context.linkage.blocks.emplace(name.text, declared);
  Uniform& block = entry->second;
  // Vulkan does not match blocks by name, so each stage may have its own.
  const bool isApart = !isSameBlock(context, block, declared);
  if (isApart && !qualifiers.isPushConstant && !qualifiers.binding) {
    throw context.conflict(
        name.span,
        fmt::format("block '{}' has other members or another layout in the other stage", name.text),
        block.declarator.span);
  }
  if (isNew || isApart) {
    block = declared;
    block.firstResource = addBlocks(context, qualifiers, instance, type);
  }
  declareBlockNames(context, instance, block, whyReadOnly(context, qualifiers, block));
}

void setDefaultLayout(Context& context, const Qualifiers& qualifiers) {
  BlockLayout& layout = defaultLayoutFor(context, qualifiers, "a default layout");
  layout = overlay(layout, qualifiers.layout);
}

}  // namespace matiz::glsl
