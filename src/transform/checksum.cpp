#include "transform/checksum.hpp"

#include <map>

#include "analysis/demand.hpp"
#include "ir/walk.hpp"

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

void Checksum::writeColors(const Builder& builder, const EntryPoint& entry) const {
  // With an irrational factor, no whole step of a channel lands on the same colour.
  constexpr double kGoldenRatio = 0.618034;
  const Module& module = builder.module();
  const ValueId scaled =
      builder.op(Op::Multiply, {load(builder), builder.number(kFloat, kGoldenRatio)});
  const ValueId shade = builder.let("shade", builder.op(Op::Fract, {scaled}));
  for (const GlobalId output : entry.outputs) {
    if (module[output].io.builtin != BuiltinValue::None) continue;
    const Type& type = module[module[output].type];
    const ValueId value = isFloat(type.scalar)
                              ? shade
                              : builder.op(Op::Multiply, {shade, builder.number(kFloat, 127)});
    builder.store(output, builder.spread(builder.convert(type.scalar, value), type.width));
  }
}

}  // namespace matiz::transform
