#pragma once

#include <cstddef>

#include "base/small_vector.hpp"
#include "ir/walk.hpp"

namespace matiz::ir {

/// Hands out once each function that is added. With it, a pass that needs no order finds callees on
/// its way, and saves the walk that reachableFunctions takes.
class FunctionQueue {
 public:
  explicit FunctionQueue(const Module& module) : isAdded_(module.functions.size()) {}

  void add(FunctionId function) {
    if (isAdded_[function.index]) return;
    isAdded_[function.index] = true;
    functions_.push_back(function);
  }
  /// No id when there is none left.
  FunctionId next() { return taken_ < functions_.size() ? functions_[taken_++] : FunctionId{}; }

 private:
  SmallVector<bool, 32> isAdded_;
  SmallVector<FunctionId, 32> functions_;
  size_t taken_ = 0;
};

/// As walkReachable, in one pass instead of two.
template <class Visit>
void walkInAnyOrder(const Module& module, FunctionId root, const Visit& visit) {
  FunctionQueue queue(module);
  queue.add(root);
  while (const FunctionId function = queue.next()) {
    walk(module, module[function].body, [&](ValueId id) {
      visit(id);
      if (module[id].op == Op::Call) queue.add(module[id].callee());
    });
  }
}

}  // namespace matiz::ir
