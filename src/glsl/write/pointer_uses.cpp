#include "glsl/write/pointer_uses.hpp"

#include "ir/walk.hpp"

namespace matiz::glsl::writing {

using namespace ir;

Direction PointerUses::direction(FunctionId function, ValueId pointer) {
  const Summary summary = summarize(function, pointer);
  if (!summary.isWritten) return Direction::In;
  return summary.readsOld || summary.mayKeepOld ? Direction::InOut : Direction::Out;
}

PointerUses::Summary PointerUses::summarize(FunctionId function, ValueId pointer) {
  if (const auto found = summaries_.find({function, pointer}); found != summaries_.end()) {
    return found->second;
  }
  Summary summary;
  if (!scan(module_[function].body, pointer, false, summary)) summary.mayKeepOld = true;
  return summaries_[{function, pointer}] = summary;
}

bool PointerUses::scan(BlockId block, ValueId pointer, bool isAssigned, Summary& summary) {
  for (const ValueId id : module_[block].instructions) {
    if (isAssigned && summary.isWritten) break;
    const Instruction& instruction = module_[id];
    const Op op = instruction.op;
    if ((op == Op::Load || op == Op::Store) &&
        rootOf(module_, instruction.operands[0]) == pointer) {
      if (op == Op::Load) {
        summary.readsOld = summary.readsOld || !isAssigned;
        continue;
      }
      summary.isWritten = true;
      if (instruction.operands[0] == pointer && instruction.swizzle().empty()) isAssigned = true;
    } else if (op == Op::Call) {
      isAssigned = scanCall(instruction, pointer, isAssigned, summary);
    } else if (op == Op::Return) {
      summary.mayKeepOld = summary.mayKeepOld || !isAssigned;
      return true;
    } else if (!instruction.blocks.empty()) {
      bool doAllAssign = op == Op::If;
      for (const BlockId nested : instruction.blocks) {
        doAllAssign = scan(nested, pointer, isAssigned, summary) && doAllAssign;
      }
      isAssigned = isAssigned || doAllAssign;
    }
  }
  return isAssigned;
}

bool PointerUses::scanCall(const Instruction& call, ValueId pointer, bool isAssigned,
                           Summary& summary) {
  bool assigns = false;
  const auto follow = [&](ValueId inCallee, bool isWhole) {
    const Summary callee = summarize(call.callee(), inCallee);
    summary.isWritten = summary.isWritten || callee.isWritten;
    summary.readsOld = summary.readsOld || (callee.readsOld && !isAssigned);
    assigns = assigns || (isWhole && !callee.mayKeepOld);
  };
  if (module_[pointer].op == Op::Global) follow(pointer, true);
  for (size_t i = 0; i < call.operands.size(); ++i) {
    const ValueId argument = call.operands[i];
    if (module_.typeOf(argument).kind == TypeKind::Pointer &&
        rootOf(module_, argument) == pointer) {
      follow(module_[call.callee()].parameters[i], argument == pointer);
    }
  }
  return isAssigned || assigns;
}

}  // namespace matiz::glsl::writing
