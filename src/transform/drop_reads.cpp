#include "transform/drop_reads.hpp"

#include "analysis/effects.hpp"
#include "analysis/slice.hpp"
#include "ir/rewrite.hpp"
#include "ir/walk.hpp"

namespace matiz::transform {
namespace {

using namespace ir;

/// The coordinate of a texel, or the innermost run-time index into a buffer.
ValueId addressOf(const Module& module, const Instruction& read) {
  if (read.op != Op::Load) return TextureCall::of(read).coordinate;
  for (ValueId at = read.operands[0]; at != rootOf(module, at); at = module[at].operands[0]) {
    const Instruction& step = module[at];
    if (step.op == Op::Index && module.asConstant(step.operands[1]) == nullptr)
      return step.operands[1];
  }
  return {};
}

ValueId madeUpValue(const Builder& builder, ValueId read, ValueId address) {
  const Module& module = builder.module();
  const Type& type = module.typeOf(read);
  const ValueId coordinate = builder.convert(ScalarKind::Float, address);
  const ValueId first = builder.component(coordinate, 0);
  const ValueId last = builder.component(coordinate, module.typeOf(coordinate).width - 1);

  // Each channel of each read differs, or the driver would share the arithmetic done on them.
  Constant weights{vectorType(ScalarKind::Float, type.width), {}};
  for (uint32_t channel = 0; channel < type.width; ++channel) {
    const uint32_t step = (((read.index * 4) + channel) % 61) + 1;
    weights.scalars.push_back(Scalar::ofFloat(step / 64.0));
  }
  const ValueId scaled = builder.op(Op::Multiply, {first, builder.module().constant(weights)});
  const ValueId sum = builder.op(Op::Add, {scaled, last});
  return builder.convert(type.scalar, isFloat(type.scalar) ? builder.op(Op::Saturate, {sum}) : sum);
}

}  // namespace

bool dropReads(Module& module, EntryPoint& entry) {
  const analysis::Slice live = analysis::liveSlice(module, entry);
  bool changed = false;
  rewriteReachable(module, entry.function, [&](const Builder& builder, ValueId id) {
    const bool isRead = live.contains(id) && analysis::readsMemory(module, id) &&
                        module.typeOf(id).isScalarOrVector();
    const ValueId address = isRead ? addressOf(module, module[id]) : ValueId{};
    if (!address) return builder.keep(id);
    changed = true;
    return madeUpValue(builder, id, address);
  });
  return changed;
}

}  // namespace matiz::transform
