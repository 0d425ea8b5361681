#include "sim/shader/lower/written_variables.hpp"

#include <algorithm>

#include "ir/walk.hpp"

namespace matiz::sim {

const WrittenVariables::Roots& WrittenVariables::in(ir::BlockId block) {
  if (const auto known = known_.find(block); known != known_.end()) return known->second;
  Roots roots;
  for (const ir::ValueId id : module_[block].instructions) {
    const ir::Instruction& instruction = module_[id];
    if (instruction.op == ir::Op::Store) roots.insert(rootOf(module_, instruction.operands[0]));
    if (instruction.op == ir::Op::Call) {
      const ir::Function& callee = module_[instruction.callee()];
      for (const ir::ValueId root : in(callee.body)) {
        const auto parameter = std::ranges::find(callee.parameters, root);
        roots.insert(
            parameter == callee.parameters.end()
                ? root
                : rootOf(module_, instruction.operands[parameter - callee.parameters.begin()]));
      }
    }
    for (const ir::BlockId nested : instruction.blocks) {
      const Roots& inside = in(nested);
      roots.insert(inside.begin(), inside.end());
    }
    if (instruction.op == ir::Op::Loop) {
      for (const ir::ValueId local : module_[instruction.blocks[ir::kSetup]].instructions) {
        roots.erase(local);
      }
    }
  }
  for (const ir::ValueId local : module_[block].instructions) roots.erase(local);
  return known_[block] = std::move(roots);
}

}  // namespace matiz::sim
