#include "transform/shrink_textures.hpp"

#include "ir/rewrite.hpp"

namespace matiz::transform {
namespace {

using namespace ir;

ValueId originalSize(const Builder& b, ValueId query, const Shrink& shrink) {
  Module& module = b.module();
  if (!shrink.originalSize) {
    return b.op(Op::ShiftLeft, {b.keep(query), b.number(kUint, shrink.shift)});
  }
  Constant sides{module[query].type, {}};
  for (uint32_t axis = 0; axis < module.typeOf(query).width; ++axis) {
    sides.scalars.push_back(Scalar::ofInt(shrink.originalSize->at(axis)));
  }
  const ValueId size = module.constant(std::move(sides));
  const ValueId level = TextureCall::of(module[query]).level;
  if (!level) return size;
  const ValueId shifted = b.op(Op::ShiftRight, {size, b.convert(ScalarKind::Uint, level)});
  return b.op(Op::Max, {shifted, b.number(kUint, 1)});
}

/// An explicit level already counts from the smaller top level, and a comparison takes no bias.
void raiseLevel(const Builder& b, TextureCall& call, uint32_t shift) {
  if (call.level || b.module().typeOf(call.texture).texture.depth) return;
  if (call.ddx) {
    const ValueId scale = b.number(kFloat, 1U << shift);
    call.ddx = b.op(Op::Multiply, {call.ddx, scale});
    call.ddy = b.op(Op::Multiply, {call.ddy, scale});
    return;
  }
  const ValueId levels = b.number(kFloat, shift);
  call.bias = call.bias ? b.op(Op::Add, {call.bias, levels}) : levels;
}

}  // namespace

void shrinkTextures(Module& module, EntryPoint& entry, const Shrinks& shrinks) {
  rewriteReachable(module, entry.function, [&](const Builder& b, ValueId id) {
    Instruction& instruction = module[id];
    if (!has(instruction.op, kTexture)) return b.keep(id);
    TextureCall call = TextureCall::of(instruction);
    const auto found = shrinks.find(module[call.texture].global());
    if (found == shrinks.end()) return b.keep(id);

    const Shrink& shrink = found->second;
    if (instruction.op == Op::TextureSize) return originalSize(b, id, shrink);
    if (instruction.op == Op::TextureSample && shrink.keepsLevel) raiseLevel(b, call, shrink.shift);
    if (instruction.op == Op::TextureLoad || instruction.op == Op::TextureStore) {
      call.coordinate = b.op(Op::ShiftRight, {call.coordinate, b.number(kUint, shrink.shift)});
    }
    call.writeTo(instruction);
    return b.keep(id);
  });
}

}  // namespace matiz::transform
