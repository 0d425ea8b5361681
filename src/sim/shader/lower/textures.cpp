#include "ir/texture_call.hpp"
#include "sim/shader/lower/lowering.hpp"

namespace matiz::sim {
namespace {

using ir::Op;

Scalars lowerTextureQuery(Lowering& lowering, const ir::Instruction& instruction,
                          const ir::TextureCall& call, uint32_t site) {
  Emitter& emit = lowering.emit;
  Scalars facts(kTextureFacts);
  for (Register& fact : facts) fact = lowering.code.registers.add({.isInvariant = true});
  lowering.code.prologue.push_back({Opcode::TextureFact, facts, {}, site});
  if (instruction.op == Op::TextureLevels) return {facts[kLevels]};
  if (instruction.op == Op::TextureLayers) return {facts[kLayers]};
  if (instruction.op == Op::TextureSamples) return {facts[kSamples]};

  facts.resize(lowering.module[instruction.type].width);
  if (!call.level) return facts;
  for (Register& side : facts) {
    side = emit(Opcode::UintMax, emit.word(1),
                emit(Opcode::UintShiftRight, side, lowering.scalarsOf(call.level)[0]));
  }
  return facts;
}

Scalars textureOperands(Lowering& lowering, const ir::TextureCall& call) {
  Scalars operands(kTextureOperands);
  const auto place = [&](ir::ValueId value, size_t first) {
    if (!value) return;
    for (const Register scalar : lowering.scalarsOf(value)) {
      operands[first++] = lowering.emit.widened(scalar);
    }
  };
  place(call.coordinate, kCoordinate);
  place(call.layer, kLayer);
  place(call.reference, kReference);
  place(call.level, kLevel);
  place(call.bias, kBias);
  place(call.ddx, kDdx);
  place(call.ddy, kDdy);
  place(call.sample, kSample);
  place(call.texel, kTexel);
  return operands;
}

TextureSite describeSite(Lowering& lowering, Op op, const ir::TextureCall& call) {
  TextureSite site{op, lowering.module.typeOf(call.texture).texture,
                   lowering.pointers.at(call.texture).binding};
  if (call.sampler) site.sampler = lowering.pointers.at(call.sampler).binding;
  const auto constantAt = [&](ir::ValueId value, size_t i) {
    return static_cast<int32_t>(lowering.constantOf(value)->scalars[i].asInt());
  };
  for (size_t i = 0; call.offset && i < site.type.coordinateWidth(); ++i) {
    site.offset[i] = constantAt(call.offset, i);
  }
  if (call.component) site.component = static_cast<uint32_t>(constantAt(call.component, 0));
  if (op == Op::TextureLoad || op == Op::TextureStore) {
    site.check = lowering.addCheck(HazardKind::Index, {.shownKind = ir::ScalarKind::Int});
  }
  return site;
}

}  // namespace

Scalars lowerTexture(Lowering& lowering, const ir::Instruction& instruction) {
  const ir::TextureCall call = ir::TextureCall::of(instruction);
  const uint32_t site = addTo(lowering.code.textures, describeSite(lowering, instruction.op, call));
  if (has(instruction.op, ir::kPure)) return lowerTextureQuery(lowering, instruction, call, site);

  Scalars operands = textureOperands(lowering, call);
  if (hasImplicitLevel(instruction) && lowering.entry.stage == ir::Stage::Fragment) {
    lowering.useQuads();
  } else if (hasImplicitLevel(instruction)) {
    operands[kLevel] = lowering.emit.widened(lowering.emit.number(0));
  }
  if (call.texel) {
    for (const Register channel : lowering.scalarsOf(call.texel)) {
      lowering.watch(channel, lowering.module.typeOf(call.texel).scalar);
    }
  }
  const uint32_t results = call.texel ? 0 : lowering.module[instruction.type].width;
  return lowering.emit.effect(Opcode::Texture, std::move(operands), site, results);
}

}  // namespace matiz::sim
