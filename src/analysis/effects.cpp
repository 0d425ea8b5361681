#include "analysis/effects.hpp"

#include <algorithm>

#include "ir/walk.hpp"

namespace matiz::analysis {

using namespace ir;

bool hasEffects(const Module& module, ValueId id) {
  const Instruction& instruction = module[id];
  bool found = false;
  for (const BlockId block : instruction.blocks) {
    for (const ValueId inner : module[block].instructions)
      found = found || hasEffects(module, inner);
  }
  if (instruction.op != Op::Call) return found || has(instruction.op, kWrites);
  walkReachable(module, instruction.callee(), [&](ValueId inner) {
    const Instruction& effect = module[inner];
    if (effect.op == Op::Call || !has(effect.op, kWrites)) return;
    found = found || effect.op != Op::Store ||
            module.typeOf(effect.operands[0]).space != AddressSpace::Function;
  });
  return found || std::ranges::any_of(instruction.operands, [&](ValueId argument) {
           return module.typeOf(argument).kind == TypeKind::Pointer;
         });
}

bool hasOutsideEffect(const Module& module, ValueId id) {
  const Instruction& instruction = module[id];
  if (instruction.op != Op::Store)
    return instruction.op != Op::Call && has(instruction.op, kWrites);
  const AddressSpace space = module.typeOf(instruction.operands[0]).space;
  return space == AddressSpace::Storage || space == AddressSpace::Workgroup;
}

bool readsMemory(const Module& module, ValueId id) {
  const Instruction& instruction = module[id];
  if (instruction.op != Op::Load)
    return has(instruction.op, kTexture) && has(instruction.op, kReads);
  return module.typeOf(instruction.operands[0]).space == AddressSpace::Storage;
}

}  // namespace matiz::analysis
