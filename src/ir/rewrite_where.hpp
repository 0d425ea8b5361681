#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/small_vector.hpp"
#include "ir/function_queue.hpp"
#include "ir/rewrite.hpp"

namespace matiz::ir {

/// Rewrites functions, but shows the rule only the instructions for which
/// `isWanted(const Instruction&)` holds. A block with none of them is only read.
template <class Predicate>
class SparseRewriter {
 public:
  SparseRewriter(Module& module, const Predicate& isWanted, const Rule& rule)
      : module_(module), isWanted_(isWanted), rule_(rule), reached_(module) {}

  void rewrite(FunctionId function) { rewrite(module_[function].body); }

  /// All that the entry points reach, in any order.
  void rewriteAll() {
    for (const EntryPoint& entry : module_.entryPoints) reached_.add(entry.function);
    while (const FunctionId function = reached_.next()) rewrite(function);
  }

 private:
  void rewrite(BlockId block) {
    std::vector<ValueId>& list = module_[block].instructions;
    const auto first = std::ranges::find_if(list, [&](ValueId id) { return prepare(id); });
    if (first == list.end()) return;
    const SmallVector<ValueId, 32> rest(first, list.end());
    list.erase(first, list.end());
    apply(block, rest[0]);
    for (size_t i = 1; i < rest.size(); ++i) {
      prepare(rest[i]) ? apply(block, rest[i]) : list.push_back(rest[i]);
    }
  }

  /// Brings an instruction's operands and blocks up to date, and says whether the rule wants it.
  bool prepare(ValueId id) {
    Instruction& instruction = module_[id];
    if (!replacements_.empty()) {
      for (ValueId& operand : instruction.operands) {
        if (operand.index >= replacements_.size()) continue;
        if (const ValueId replacement = replacements_[operand.index]) operand = replacement;
      }
    }
    for (const BlockId nested : instruction.blocks) rewrite(nested);
    if (instruction.op == Op::Call) reached_.add(instruction.callee());
    return isWanted_(instruction);
  }

  void apply(BlockId block, ValueId id) {
    const ValueId replacement = rule_(Builder(module_, block, module_[id].span), id);
    if (!replacement || replacement == id) return;
    if (id.index >= replacements_.size()) replacements_.resize(module_.instructions.size());
    replacements_[id.index] = replacement;
  }

  Module& module_;
  const Predicate& isWanted_;
  const Rule& rule_;
  FunctionQueue reached_;
  std::vector<ValueId> replacements_;
};

/// Applies a SparseRewriter to all that the entry points reach. Most of a target's quirks touch few
/// instructions or none, and then cost next to nothing. `isWanted` is also shown unreached ones.
template <class Predicate>
void rewriteWhere(Module& module, const Predicate& isWanted, const Rule& rule) {
  if (std::ranges::none_of(module.instructions, isWanted)) return;
  SparseRewriter(module, isWanted, rule).rewriteAll();
}

}  // namespace matiz::ir
