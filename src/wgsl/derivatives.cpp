#include "wgsl/derivatives.hpp"

#include <algorithm>

#include "ir/texture_call.hpp"
#include "ir/walk.hpp"

namespace matiz::wgsl {

using namespace ir;

bool hasConditionalDerivatives(const Module& module, const std::vector<FunctionId>& calleesFirst) {
  const auto mayTakeOne = [](const Instruction& each) {
    return has(each.op, kUsesQuad | kTexture);
  };
  if (std::ranges::none_of(module.instructions, mayTakeOne)) return false;
  std::vector<bool> usesQuad(module.functions.size());
  bool isFound = false;
  for (const FunctionId function : calleesFirst) {
    bool mayHaveReturned = false;
    const auto visit = [&](ValueId id, bool isNested) {
      const Instruction& instruction = module[id];
      mayHaveReturned = mayHaveReturned || instruction.op == Op::Return;
      if (needsQuad(instruction) ||
          (instruction.op == Op::Call && usesQuad[instruction.callee().index])) {
        usesQuad[function.index] = true;
        isFound = isFound || isNested || mayHaveReturned;
      }
    };
    for (const ValueId id : module[module[function].body].instructions) {
      visit(id, false);
      for (const BlockId block : module[id].blocks) {
        walk(module, block, [&](ValueId nested) { visit(nested, true); });
      }
    }
  }
  return isFound;
}

}  // namespace matiz::wgsl
