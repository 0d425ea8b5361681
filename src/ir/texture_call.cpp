#include "ir/texture_call.hpp"

namespace matiz::ir {
namespace {

constexpr ValueId TextureCall::* kFields[] = {
    &TextureCall::texture, &TextureCall::sampler,   &TextureCall::coordinate,
    &TextureCall::layer,   &TextureCall::reference, &TextureCall::level,
    &TextureCall::bias,    &TextureCall::ddx,       &TextureCall::ddy,
    &TextureCall::offset,  &TextureCall::sample,    &TextureCall::component,
    &TextureCall::texel,
};

}  // namespace

TextureCall TextureCall::of(const Instruction& instruction) {
  TextureCall call;
  size_t next = 0;
  for (size_t bit = 0; bit < std::size(kFields); ++bit) {
    if ((instruction.immediate >> bit & 1) != 0) call.*kFields[bit] = instruction.operands[next++];
  }
  return call;
}

void TextureCall::writeTo(Instruction& instruction) const {
  instruction.operands.clear();
  instruction.immediate = 0;
  for (size_t bit = 0; bit < std::size(kFields); ++bit) {
    if (const ValueId operand = this->*kFields[bit]) {
      instruction.operands.push_back(operand);
      instruction.immediate |= 1U << bit;
    }
  }
}

bool hasImplicitLevel(const Instruction& instruction) {
  if (instruction.op != Op::TextureSample) return false;
  const TextureCall call = TextureCall::of(instruction);
  return !call.level && !call.ddx;
}

bool needsQuad(const Instruction& instruction) {
  return has(instruction.op, kUsesQuad) || hasImplicitLevel(instruction);
}

}  // namespace matiz::ir
