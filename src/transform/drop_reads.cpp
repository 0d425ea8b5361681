#include "transform/drop_reads.hpp"

#include "analysis/slice.hpp"
#include "ir/rewrite.hpp"

namespace matiz::transform {
namespace {

using namespace ir;

ValueId madeUpTexel(const Builder& builder, ValueId read) {
  const Module& module = builder.module();
  const Type& type = module.typeOf(read);
  const ValueId coordinate =
      builder.convert(ScalarKind::Float, TextureCall::of(module[read]).coordinate);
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
  return isFloat(type.scalar) ? builder.op(Op::Saturate, {sum}) : builder.convert(type.scalar, sum);
}

}  // namespace

bool dropReads(Module& module, EntryPoint& entry) {
  const analysis::Slice live = analysis::liveSlice(module, entry);
  bool changed = false;
  rewriteReachable(module, entry.function, [&](const Builder& builder, ValueId id) {
    const Instruction& read = module[id];
    if (!has(read.op, kTexture) || !has(read.op, kReads) || !live.contains(id)) {
      return builder.keep(id);
    }
    changed = true;
    return madeUpTexel(builder, id);
  });
  return changed;
}

}  // namespace matiz::transform
