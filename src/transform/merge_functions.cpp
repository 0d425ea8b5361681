#include "transform/merge_functions.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "ir/walk.hpp"

namespace matiz::transform {
namespace {

using namespace ir;

/// A function as a list of numbers, in which its own values count from its start.
class Fingerprint {
 public:
  Fingerprint(const Module& module, const Function& function) : module_(module) {
    words_.push_back(function.result.index);
    addAll(function.parameters);
    addAll(module[function.body].instructions);
  }

  std::vector<uint64_t> take() && { return std::move(words_); }

 private:
  void addAll(const std::vector<ValueId>& instructions) {
    words_.push_back(instructions.size());
    for (const ValueId id : instructions) {
      const Instruction& instruction = module_[id];
      locals_.emplace(id, (uint64_t{1} << 32) + locals_.size());
      words_.insert(words_.end(), {static_cast<uint64_t>(instruction.op), instruction.type.index,
                                   instruction.immediate, instruction.blocks.size()});
      addOperands(instruction.operands);
      for (const BlockId block : instruction.blocks) {
        words_.push_back(module_[block].isDefault ? 1 : 0);
        addOperands(module_[block].labels);
        addAll(module_[block].instructions);
      }
    }
  }

  void addOperands(const Operands& operands) {
    words_.push_back(operands.size());
    for (const ValueId operand : operands) {
      const auto local = locals_.find(operand);
      words_.push_back(local != locals_.end() ? local->second : operand.index);
    }
  }

  const Module& module_;
  std::unordered_map<ValueId, uint64_t> locals_;
  std::vector<uint64_t> words_;
};

void redirectCalls(Module& module, FunctionId caller,
                   const std::unordered_map<FunctionId, FunctionId>& targets) {
  walk(module, module[caller].body, [&](ValueId id) {
    Instruction& call = module[id];
    if (call.op == Op::Call) call.immediate = targets.at(call.callee()).index;
  });
}

}  // namespace

void mergeEqualFunctions(Module& module) {
  const std::vector<FunctionId> functions = reachableFunctions(module);
  std::map<std::pair<std::string, std::vector<uint64_t>>, FunctionId> distinct;
  std::unordered_map<FunctionId, FunctionId> firstSeen;
  std::unordered_map<FunctionId, FunctionId> oldest;
  for (const FunctionId id : functions) {
    redirectCalls(module, id, firstSeen);
    const auto key = std::pair(module[id].name, Fingerprint(module, module[id]).take());
    const FunctionId first = firstSeen[id] = distinct.try_emplace(key, id).first->second;
    oldest[first] = std::min(oldest[first], id);
  }
  for (const FunctionId id : functions) redirectCalls(module, id, oldest);
}

}  // namespace matiz::transform
