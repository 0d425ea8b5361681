#include "wgsl/read/type_facts.hpp"

#include <algorithm>
#include <bit>

#include "base/round_up.hpp"

namespace matiz::wgsl::reading {

TypeFacts FactTable::factsOf(const ir::Type& type) const {
  using enum ir::TypeKind;
  if (type.kind == Struct) return factsOfStruct(type);
  if (type.kind == Array || type.kind == Matrix) {
    TypeFacts facts = known_[type.element.index];
    const uint32_t count = std::max(type.count, 1U);
    facts.size = count * roundUp(facts.size, facts.align);
    facts.scalars *= count;

    ++facts.depth;
    facts.isOverrideSized = static_cast<bool>(type.sizedBy);
    facts.isRuntimeSized = type.count == 0 && !type.sizedBy;
    return facts;
  }
  if (!type.isScalarOrVector() && type.kind != Atomic) return {};
  const uint64_t bytes = type.scalar == ir::ScalarKind::Half ? 2 : 4;
  const uint32_t width = std::max(type.width, 1U);
  return {.size = bytes * width,
          .align = bytes * std::bit_ceil(width),
          .scalars = width,
          .kind = type.scalar,
          .isPlain = true,
          .hasBool = type.scalar == ir::ScalarKind::Bool,
          .hasAtomic = type.kind == Atomic};
}

TypeFacts FactTable::factsOfStruct(const ir::Type& type) const {
  TypeFacts whole{.isPlain = true};
  for (const ir::Member& member : type.members) {
    const TypeFacts& part = known_[member.type.index];
    const uint64_t align = member.align != 0 ? member.align : part.align;
    whole.size = roundUp(whole.size, align) + (member.size != 0 ? member.size : part.size);
    whole.align = std::max(whole.align, align);
    whole.scalars += part.scalars;
    whole.members += part.members + 1;
    whole.depth = std::max(whole.depth, part.depth + 1);
    whole.hasBool = whole.hasBool || part.hasBool;
    whole.hasAtomic = whole.hasAtomic || part.hasAtomic;
    whole.isRuntimeSized = part.isRuntimeSized;
  }
  whole.size = roundUp(whole.size, whole.align);
  return whole;
}

}  // namespace matiz::wgsl::reading
