#include "wgsl/legalize_textures.hpp"

#include "ir/rewrite_where.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;

/// A gather obeys the sampler's wrapping, but reads level 0 of 2D textures and cubes alone.
ValueId gatherNearest(const Builder& b, const TextureCall& sample, TypeId type) {
  TextureCall gather{.texture = sample.texture,
                     .sampler = sample.sampler,
                     .coordinate = sample.coordinate,
                     .layer = sample.layer,
                     .offset = sample.offset};
  if (!b.module().typeOf(sample.texture).texture.cube()) {
    // At the far corner of a texel, that texel is the last of the four gathered.
    const ValueId texels = b.texture(Op::TextureSize, {.texture = sample.texture});
    const ValueId size = b.let("size", b.convert(ScalarKind::Float, texels));
    const ValueId texel = b.op(Op::Floor, {b.op(Op::Multiply, {sample.coordinate, size})});
    const ValueId corner = b.op(Op::Add, {texel, b.number(kVec2, 1)});
    gather.coordinate = b.let("corner", b.op(Op::Divide, {corner, size}));
  }
  std::vector<ValueId> channels;
  for (uint32_t i = 0; i < 4; ++i) {
    gather.component = b.number(kInt, i);
    channels.push_back(b.component(b.texture(Op::TextureGather, gather), 3));
  }
  return b.construct(type, channels);
}

/// A load can choose its level, but clamps to the edge whatever the sampler says.
ValueId loadNearest(const Builder& b, const TextureCall& sample) {
  ValueId level = b.zero(kInt);
  if (sample.level) {
    const ValueId levels = b.texture(Op::TextureLevels, {.texture = sample.texture});
    const ValueId last =
        b.op(Op::Subtract, {b.convert(ScalarKind::Int, levels), b.number(kInt, 1)});
    const ValueId wanted = b.convert(ScalarKind::Int, b.op(Op::Round, {sample.level}));
    level = b.let("level", b.op(Op::Clamp, {wanted, b.zero(kInt), last}));
  }
  const ValueId texels = b.texture(Op::TextureSize, {.texture = sample.texture, .level = level});
  const ValueId size = b.let("size", b.convert(ScalarKind::Int, texels));
  const ValueId scaled =
      b.op(Op::Multiply, {sample.coordinate, b.convert(ScalarKind::Float, size)});
  ValueId texel = b.convert(ScalarKind::Int, b.op(Op::Floor, {scaled}));
  if (sample.offset) texel = b.op(Op::Add, {texel, sample.offset});
  texel = b.op(Op::Clamp, {texel, b.zero(kInt), b.op(Op::Subtract, {size, b.number(kInt, 1)})});
  return b.texture(
      Op::TextureLoad,
      {.texture = sample.texture, .coordinate = texel, .layer = sample.layer, .level = level});
}

ValueId sampleIntegers(const Builder& builder, const TextureCall& call, TypeId type) {
  const TextureType& texture = builder.module().typeOf(call.texture).texture;
  const Constant* level = call.level ? builder.module().asConstant(call.level) : nullptr;
  const bool isFirstLevel = !call.level || (level != nullptr && level->scalars[0].asFloat() <= 0);
  const bool gathers = texture.cube() || (texture.sizeWidth() == 2 && isFirstLevel);
  return gathers ? gatherNearest(builder, call, type) : loadNearest(builder, call);
}

ValueId legalize(const Builder& builder, ValueId id) {
  Instruction& instruction = builder.module()[id];
  TextureCall call = TextureCall::of(instruction);
  const TextureType& texture = builder.module().typeOf(call.texture).texture;
  if (instruction.op == Op::TextureLoad) {
    const bool hasLevels = !texture.multisampled && !texture.storageFormat;
    if (hasLevels && !call.level) call.level = builder.zero(kInt);
  } else if (!isFloat(texture.sampled)) {
    return sampleIntegers(builder, call, instruction.type);
  } else if (texture.depth && !call.reference && call.level) {
    call.level = builder.convert(ScalarKind::Int, call.level);
  }
  call.writeTo(instruction);
  return builder.keep(id);
}

}  // namespace

void legalizeTextures(Module& module) {
  const auto readsTexels = [](const Instruction& instruction) {
    return instruction.op == Op::TextureSample || instruction.op == Op::TextureLoad;
  };
  rewriteWhere(module, readsTexels, legalize);
}

}  // namespace matiz::wgsl
