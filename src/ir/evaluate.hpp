#pragma once

#include <optional>
#include <span>

#include "base/hash_map.hpp"
#include "ir/module.hpp"

namespace matiz::ir {

struct Evaluation {
  Constant value;
  /// The run-time result stands in `value`, but WGSL refuses this as a constant expression: an
  /// overflow, a division by zero, an argument outside the domain, an index out of range.
  bool isFault = false;
};

/// Whether `op` has a constant value where all its operands have one.
bool canEvaluate(Op op);

/// Applies a pure operation to constants, at the precision of their type. Takes what `operation`
/// has for op, type and immediate. Gives nothing for an op that has no constant value.
std::optional<Evaluation> evaluate(const Types& types, const Instruction& operation,
                                   std::span<const Constant* const> operands);

/// Finds the values that depend on constants alone, through Lets and Ifs with results. Remembers
/// its answers, so it must not outlive a change to an instruction that it has seen.
class Folder {
 public:
  explicit Folder(const Module& module) : module_(module) {}

  /// Null unless `id` is such a value. `isFault` is that of its own operation only.
  const Evaluation* fold(ValueId id);

 private:
  /// Null for a value that is not constant, or not folded yet.
  const Constant* valueOf(ValueId id) const;
  bool isPending(ValueId id) const;
  // These record the answer for `id`, or else name a value that must be folded first.
  ValueId tryOperation(ValueId id, size_t& nextOperand);
  ValueId tryBranch(ValueId id);
  void record(ValueId id, std::optional<Evaluation> answer);

  const Module& module_;
  Arena<Evaluation> evaluations_;
  size_t spentScalars_ = 0;
  HashMap<ValueId, Id<Evaluation>> known_;  ///< With no id for what is not constant.
};

}  // namespace matiz::ir
