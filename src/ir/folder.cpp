#include "ir/evaluate.hpp"
#include "ir/walk.hpp"

namespace matiz::ir {
namespace {

bool mayFold(const Instruction& instruction) {
  return instruction.op == Op::If ? instruction.type != kVoid : canEvaluate(instruction.op);
}

/// What an arm of an If yields, unless it also does something that a constant would not.
ValueId quietResult(const Module& module, BlockId arm) {
  bool isQuiet = true;
  walk(module, arm, [&](ValueId id) { isQuiet = isQuiet && !has(module[id].op, kWrites); });
  const std::vector<ValueId>& list = module[arm].instructions;
  if (!isQuiet || list.empty() || module[list.back()].op != Op::Yield) return {};
  return module[list.back()].operands[0];
}

}  // namespace

const Evaluation* Folder::fold(ValueId id) {
  if (const Constant* constant = module_.asConstant(id)) {
    std::optional<Evaluation>& known = known_[id];
    if (!known) known = Evaluation{*constant};
    return &*known;
  }
  if (!mayFold(module_[id])) return nullptr;

  struct Visit {
    ValueId id;
    size_t nextOperand = 0;
  };
  std::vector<Visit> stack;
  if (!known_.contains(id)) stack.push_back({id});
  while (!stack.empty()) {
    Visit& visit = stack.back();
    const ValueId needed = module_[visit.id].op == Op::If
                               ? tryBranch(visit.id)
                               : tryOperation(visit.id, visit.nextOperand);
    needed ? stack.push_back({needed}) : stack.pop_back();
  }
  const std::optional<Evaluation>& known = known_[id];
  return known ? &*known : nullptr;
}

const Constant* Folder::valueOf(ValueId id) const {
  if (const Constant* constant = module_.asConstant(id)) return constant;
  const auto found = known_.find(id);
  return found != known_.end() && found->second ? &found->second->value : nullptr;
}

bool Folder::isPending(ValueId id) const {
  return mayFold(module_[id]) && !known_.contains(id);
}

ValueId Folder::tryOperation(ValueId id, size_t& nextOperand) {
  const Instruction& instruction = module_[id];
  for (; nextOperand < instruction.operands.size(); ++nextOperand) {
    const ValueId operand = instruction.operands[nextOperand];
    if (valueOf(operand) != nullptr) continue;
    if (isPending(operand)) return operand;
    known_[id] = std::nullopt;
    return {};
  }
  std::vector<const Constant*> operands;
  operands.reserve(instruction.operands.size());
  for (const ValueId operand : instruction.operands) operands.push_back(valueOf(operand));
  known_[id] = evaluate(module_.types, instruction, operands);
  return {};
}

ValueId Folder::tryBranch(ValueId id) {
  const Instruction& branch = module_[id];
  if (isPending(branch.operands[0])) return branch.operands[0];
  ValueId result;
  if (const Constant* condition = valueOf(branch.operands[0])) {
    result = quietResult(module_, branch.blocks[condition->scalars[0].bits != 0 ? kThen : kElse]);
  }
  if (result && isPending(result)) return result;
  const Constant* value = result ? valueOf(result) : nullptr;
  known_[id] = value != nullptr ? std::optional(Evaluation{*value}) : std::nullopt;
  return {};
}

}  // namespace matiz::ir
