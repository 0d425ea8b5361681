#include "transform/widen_swizzle_stores.hpp"

#include <array>

#include "ir/rewrite_where.hpp"

namespace matiz::transform {
namespace {

using namespace ir;

/// The vector at `pointer`, with `components` replaced by `value`.
ValueId merge(const Builder& builder, ValueId pointer, ValueId value, Swizzle components) {
  const Module& module = builder.module();
  const TypeId type = module.typeOf(pointer).element;
  const uint32_t width = module[type].width;

  std::array<bool, 4> isWritten{};
  for (uint32_t i = 0; i < components.size(); ++i) isWritten[components[i]] = true;
  Swizzle before;
  Swizzle after;
  for (uint32_t i = 0; i < width; ++i) {
    if (!isWritten[i]) (i < components[0] ? before : after).append(i);
  }

  // The parts are joined side by side, and then put in order if they are not.
  std::array<uint32_t, 4> places{};
  uint32_t next = 0;
  for (const Swizzle part : {before, components, after}) {
    for (uint32_t i = 0; i < part.size(); ++i) places[part[i]] = next++;
  }
  Swizzle order;
  for (uint32_t i = 0; i < width; ++i) order.append(places[i]);
  if (components.size() == width) return builder.swizzle(value, order);

  const ValueId old = builder.load(pointer);
  Operands parts;
  if (!before.empty()) parts.push_back(builder.swizzle(old, before));
  parts.push_back(value);
  if (!after.empty()) parts.push_back(builder.swizzle(old, after));
  return builder.swizzle(builder.construct(type, std::move(parts)), order);
}

ValueId widen(const Builder& builder, ValueId id) {
  const Instruction& store = builder.module()[id];
  const ValueId pointer = store.operands[0];
  const ValueId value = store.operands[1];
  const Swizzle components = store.swizzle();
  const AddressSpace space = builder.module().typeOf(pointer).space;
  if (space != AddressSpace::Storage && space != AddressSpace::Workgroup) {
    builder.store(pointer, merge(builder, pointer, value, components));
    return {};
  }
  for (uint32_t i = 0; i < components.size(); ++i) {
    builder.store(pointer, builder.component(value, i), {components[i]});
  }
  return {};
}

}  // namespace

void widenSwizzleStores(Module& module) {
  const auto storesSeveral = [](const Instruction& instruction) {
    return instruction.op == Op::Store && instruction.swizzle().size() > 1;
  };
  rewriteWhere(module, storesSeveral, widen);
}

}  // namespace matiz::transform
