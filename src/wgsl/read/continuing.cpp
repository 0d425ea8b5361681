#include "wgsl/read/continuing.hpp"

#include <unordered_set>

#include "ir/rewrite.hpp"
#include "ir/walk.hpp"

namespace matiz::wgsl::reading {
namespace {

class Carrier {
 public:
  Carrier(Context& context, ValueId loop)
      : context_(context),
        module_(context.module),
        blocks_(module_[loop].blocks),
        declared_(module_[blocks_[ir::kBody]].instructions.begin(),
                  module_[blocks_[ir::kBody]].instructions.end()) {}

  void run() {
    std::vector<ValueId> users;
    ir::walk(module_, blocks_[ir::kStep], [&](ValueId id) { users.push_back(id); });
    const std::vector<ValueId> step = std::exchange(module_[blocks_[ir::kStep]].instructions, {});
    for (const ValueId user : users) {
      for (ValueId& operand : module_[user].operands) operand = inStep(operand);
    }
    for (const ValueId id : step) builder(ir::kStep, id).keep(id);
    if (inStep_.empty()) return;
    for (const ValueId id : std::exchange(module_[blocks_[ir::kBody]].instructions, {})) leave(id);
  }

 private:
  ir::Builder builder(ir::LoopBlock block, ValueId source) const {
    return {module_, blocks_[block], module_[source].span};
  }

  /// What stands for `id` in the step.
  ValueId inStep(ValueId id) {
    if (!declared_.contains(id)) return id;
    if (const auto found = inStep_.find(id); found != inStep_.end()) return found->second;
    return inStep_[id] = carry(id);
  }

  ValueId carry(ValueId id) {
    const ir::Instruction& instruction = module_[id];
    if (instruction.op == Op::Variable) return builder(ir::kSetup, id).keep(id);
    const bool isConstant =
        instruction.op == Op::Let && module_.asConstant(instruction.operands[0]) != nullptr;
    if (context_.facts[instruction.type].isPlain && !isConstant) {
      const std::string name = instruction.name.empty() ? "index" : instruction.name;
      variables_[id] = builder(ir::kSetup, id).variable("last_" + name, instruction.type);
      return builder(ir::kStep, id).load(variables_[id]);
    }
    // No variable holds a pointer or a handle, so the step makes it anew.
    ir::Instruction copy = instruction;
    for (ValueId& operand : copy.operands) {
      while (module_[operand].op == Op::Let && !context_.facts[module_[operand].type].isPlain) {
        operand = module_[operand].operands[0];
      }
      operand = inStep(operand);
    }
    return builder(ir::kStep, id).append(std::move(copy));
  }

  /// Puts an instruction back in the body, so that it leaves its value for the step.
  void leave(ValueId id) {
    const ir::Builder body = builder(ir::kBody, id);
    ir::Instruction& instruction = module_[id];
    if (instruction.op == Op::Variable && inStep_.contains(id)) {
      const ir::Operands initial = std::exchange(instruction.operands, {});
      body.store(id, initial.empty() ? body.zero(module_.typeOf(id).element) : initial[0]);
      return;
    }
    body.keep(id);
    if (variables_.contains(id)) body.store(variables_[id], id);
  }

  Context& context_;
  ir::Module& module_;
  const std::vector<BlockId>& blocks_;
  std::unordered_set<ValueId> declared_;  ///< By the body.
  ir::ValueMap inStep_;
  ir::ValueMap variables_;
};

}  // namespace

void carryIntoStep(Context& context, ValueId loop) {
  Carrier(context, loop).run();
}

}  // namespace matiz::wgsl::reading
