#pragma once

#include <vector>

#include "transform/hoist/plan.hpp"

namespace matiz::transform::hoist {

/// Work that a site could take away, in one activation.
struct Work {
  ir::ValueId id;
  size_t number = 0;  ///< From 0, and equal for equal values.
  double operations = 0;
};

struct CallWork {
  size_t caller = 0;
  ir::ValueId call;
  std::vector<Work> work;
};

/// All that could move, before any choice is made.
struct Candidates {
  std::vector<Value> values;
  std::vector<Site> sites;
  /// By activation. A callee comes after its caller.
  std::vector<CallWork> calls;
  size_t numbers = 0;
  double otherOperations = 0;  ///< Of the work that cannot move.
};

Candidates findCandidates(const ir::Module& module, const ir::EntryPoint& fragment,
                          const analysis::Frequencies& frequencies, const PlanOptions& options);

}  // namespace matiz::transform::hoist
