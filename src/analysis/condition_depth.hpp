#pragma once

#include "ir/module.hpp"

namespace matiz::analysis {

struct ConditionDepth {
  uint32_t conditions = 0;
  ir::ValueId branch;  ///< Where that many are open. No id if there are none.
};

/// The most conditions that are open at once in a driver that has only ifs and loops: it inlines
/// calls, chains a switch's cases, and puts what follows a conditional jump under its condition.
ConditionDepth conditionDepth(const ir::Module& module, const ir::EntryPoint& entry);

}  // namespace matiz::analysis
