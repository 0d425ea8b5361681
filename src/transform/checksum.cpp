#include "transform/checksum.hpp"

#include <map>

#include "analysis/demand.hpp"
#include "ir/walk.hpp"
#include "transform/entry_point.hpp"

namespace matiz::transform {

using namespace ir;

Checksum::Checksum(Module& module) : sum_(module.addGlobal("checksum", {.type = kFloat})) {}

void Checksum::add(const Builder& builder, ValueId value, analysis::Parts parts) const {
  const Type& type = builder.module().typeOf(value);
  const auto isWanted = [&](uint32_t part) { return (parts & analysis::partBit(part)) != 0; };
  if (parts == 0) return;

  if (type.isScalarOrVector()) {
    Swizzle components;
    for (uint32_t i = 0; i < type.width; ++i) {
      if (type.width == 1 || isWanted(i)) components.append(i);
    }
    if (components.empty()) return;
    ValueId term = builder.convert(ScalarKind::Float, builder.swizzle(value, components));
    if (components.size() > 1) {
      term = builder.op(Op::Dot, {term, builder.number(builder.module()[term].type, 1)});
    }
    builder.store(sum_, builder.op(Op::Add, {load(builder), term}));
    return;
  }
  for (uint32_t i = 0; i < type.members.size(); ++i) {
    if (isWanted(i)) add(builder, builder.member(value, i));
  }
  for (uint32_t i = 0; i < type.count; ++i) {
    if (isWanted(i)) add(builder, builder.index(value, builder.number(kUint, i)));
  }
}

void Checksum::addInputs(const Builder& builder, const EntryPoint& entry,
                         const analysis::Slice& live) const {
  const Module& module = builder.module();
  std::map<GlobalId, analysis::Parts> read;
  walkReachable(module, entry.function, [&](ValueId id) {
    if (module[id].op != Op::Load || !live.contains(id)) return;
    const ValueId pointer = module[id].operands[0];
    if (module.typeOf(pointer).space != AddressSpace::Input) return;
    const ValueId input = rootOf(module, pointer);
    read[module[input].global()] |= pointer == input ? live.demand(id) : analysis::kAllParts;
  });
  for (const auto& [input, parts] : read) add(builder, builder.load(input), parts);
}

ValueId Checksum::as(const Builder& builder, TypeId type) const {
  const Type& shape = builder.module()[type];
  if (!shape.isScalarOrVector()) {
    std::vector<ValueId> parts;
    parts.reserve(shape.members.size());
    for (const Member& member : shape.members) parts.push_back(as(builder, member.type));
    if (shape.count != 0) parts.assign(shape.count, as(builder, shape.element));
    return builder.construct(type, parts);
  }
  // With an irrational factor, no whole step of a channel lands on the same colour.
  constexpr double kGoldenRatio = 0.618034;
  const auto times = [&](ValueId value, double factor) {
    return builder.op(Op::Multiply, {value, builder.number(kFloat, factor)});
  };
  ValueId shade = builder.op(Op::Fract, {times(load(builder), kGoldenRatio)});
  if (!isFloat(shape.scalar)) shade = times(shade, 127);
  return builder.spread(builder.convert(shape.scalar, shade), shape.width);
}

void Checksum::writeColors(const Builder& builder, const EntryPoint& entry) const {
  for (const GlobalId output : entry.outputs) {
    const Global& global = builder.module()[output];
    if (global.io.builtin == BuiltinValue::None) builder.store(output, as(builder, global.type));
  }
}

void Checksum::keepAlive(const Builder& builder, const EntryPoint& entry) const {
  const ValueId isUnlikely =
      builder.op(Op::Equal, {load(builder), builder.number(kFloat, -1.2345e-30)});
  const Builder never = builder.inside(builder.branch(isUnlikely), kThen);
  if (entry.stage != Stage::Compute) return writeColors(never, entry);
  never.store(addScratchBuffer(builder.module(), kFloat), load(never));
}

}  // namespace matiz::transform
