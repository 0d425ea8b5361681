#include <utility>

#include "ir/evaluate.hpp"
#include "ir/size_limits.hpp"
#include "ir/walk.hpp"

namespace matiz::ir {
namespace {

struct Visit {
  ValueId id;
  size_t nextOperand = 0;
};

bool mayFold(const Instruction& instruction) {
  return instruction.op == Op::If ? instruction.type != kVoid : canEvaluate(instruction.op);
}

/// What an arm of an If yields, unless it also does something that a constant would not.
ValueId quietResult(const Module& module, BlockId arm) {
  bool isQuiet = true;
  walk(module, arm, [&](ValueId id) { isQuiet = isQuiet && !has(module[id].op, kWrites); });
  return isQuiet ? module.yieldOf(arm) : ValueId{};
}

}  // namespace

const Evaluation* Folder::fold(ValueId id) {
  if (const Constant* constant = module_.asConstant(id)) {
    if (!known_.contains(id)) record(id, Evaluation{*constant});
    return &evaluations_[known_[id]];
  }
  if (!mayFold(module_[id])) return nullptr;

  SmallVector<Visit, 8> stack;
  if (!known_.contains(id)) stack.push_back({id});
  while (!stack.empty()) {
    Visit& visit = stack.back();
    const ValueId needed = module_[visit.id].op == Op::If
                               ? tryBranch(visit.id)
                               : tryOperation(visit.id, visit.nextOperand);
    needed ? stack.push_back({needed}) : stack.pop_back();
  }
  const Id<Evaluation> known = known_[id];
  return known ? &evaluations_[known] : nullptr;
}

const Constant* Folder::valueOf(ValueId id) const {
  if (const Constant* constant = module_.asConstant(id)) return constant;
  const Id<Evaluation>* known = known_.find(id);
  return known != nullptr && *known ? &evaluations_[*known].value : nullptr;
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
    record(id, std::nullopt);
    return {};
  }
  SmallVector<const Constant*, 4> operands;
  operands.reserve(instruction.operands.size());
  for (const ValueId operand : instruction.operands) operands.push_back(valueOf(operand));
  record(id, evaluate(module_.types, instruction, operands));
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
  record(id, value != nullptr ? std::optional(Evaluation{*value}) : std::nullopt);
  return {};
}

void Folder::record(ValueId id, std::optional<Evaluation> answer) {
  if (answer) spendScalars(module_, answer->value, module_[id].span, spentScalars_);
  known_[id] = answer ? evaluations_.add(std::move(*answer)) : Id<Evaluation>{};
}

}  // namespace matiz::ir
