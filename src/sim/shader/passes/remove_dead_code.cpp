#include <algorithm>
#include <utility>

#include "sim/shader/passes/passes.hpp"

namespace matiz::sim {

void removeDeadCode(Code& code) {
  std::vector<bool> isNeeded(code.registers.size());
  for (const std::vector<Register>& output : code.outputs) {
    for (const Register component : output) isNeeded[component.index] = true;
  }
  const auto isLive = [&](const Operation& operation) {
    return operation.results.empty() || operation.opcode == Opcode::Atomic ||
           std::ranges::any_of(operation.results,
                               [&](Register id) { return id && isNeeded[id.index]; });
  };
  bool changed = true;
  const auto visit = [&](const Operation& operation) {
    if (!isLive(operation)) return;
    for (const Register operand : operation.operands) {
      if (!operand || isNeeded[operand.index]) continue;
      isNeeded[operand.index] = true;
      // Only a home can be written after it is read.
      changed = changed || code.registers[operand].isHome;
    }
  };
  while (std::exchange(changed, false)) std::for_each(code.body.rbegin(), code.body.rend(), visit);
  std::for_each(code.prologue.rbegin(), code.prologue.rend(), visit);

  const auto forgetUnneeded = [&](std::vector<Register>& registers) {
    for (Register& id : registers) {
      if (id && !isNeeded[id.index]) id = {};
    }
  };
  for (std::vector<Operation>* operations : {&code.prologue, &code.body}) {
    std::erase_if(*operations, [&](const Operation& operation) { return !isLive(operation); });
    for (Operation& operation : *operations) forgetUnneeded(operation.results);
  }
  std::ranges::for_each(code.inputs, forgetUnneeded);
}

}  // namespace matiz::sim
