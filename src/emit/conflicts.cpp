#include "emit/conflicts.hpp"

#include <algorithm>
#include <utility>

#include "ir/walk.hpp"

namespace matiz::emit {

using namespace ir;

Conflicts::Conflicts(const Module& module)
    : module_(module),
      variables_(module.instructions.size()),
      functions_(module.functions.size()) {}

Position Conflicts::add(const Instruction& instruction, Position position) {
  const Op op = instruction.op;
  Position limit = nextJump_;
  if (op == Op::Load || op == Op::Store) {
    return std::min(limit, touchPointer(instruction.operands[0], op == Op::Store, position));
  }
  if (op == Op::Call) {
    const Effects callee = functions_[instruction.callee().index];
    if (callee.reads || callee.writes) {
      limit = std::min(limit, touchUnknown(callee.writes, position));
    }
    for (const ValueId argument : instruction.operands) {
      if (module_.typeOf(argument).kind != TypeKind::Pointer) continue;
      limit = std::min(limit, touchPointer(argument, true, position));
    }
    return limit;
  }
  if (op == Op::Discard || (has(op, kTerminator) && op != Op::Yield)) nextJump_ = position;
  const bool isFixedTexture =
      has(op, kTexture) && module_.typeOf(instruction.operands[0]).texture.access == Access::Read;
  if (!has(op, kReads | kWrites) || isFixedTexture) return limit;
  return std::min(limit, touchUnknown(has(op, kWrites), position));
}

void Conflicts::finishFunction(FunctionId function) {
  functions_[function.index] = std::exchange(current_, {});
}

Position Conflicts::Next::touch(bool writes, Position position) {
  const Position limit = writes ? access : write;
  access = position;
  if (writes) write = position;
  return limit;
}

Position Conflicts::touchPointer(ValueId pointer, bool writes, Position position) {
  const Type& type = module_.typeOf(pointer);
  if (type.access == Access::Read) return kNever;
  const Position limit = variables_[rootOf(module_, pointer).index].touch(writes, position);
  if (type.space == AddressSpace::Function) return limit;
  (writes ? current_.writes : current_.reads) = true;
  anyGlobal_.touch(writes, position);
  return std::min(limit, writes ? unknownGlobal_.access : unknownGlobal_.write);
}

Position Conflicts::touchUnknown(bool writes, Position position) {
  (writes ? current_.writes : current_.reads) = true;
  unknownGlobal_.touch(writes, position);
  return anyGlobal_.touch(writes, position);
}

}  // namespace matiz::emit
