#pragma once

#include <vector>

#include "ir/module.hpp"

namespace matiz::transform {

struct BoundLoops {
  /// A private uint, and the overflow flag: 0 if the invocation stayed within the limit, or else
  /// 1 plus the index in `loops` of the one that had gone round most when it passed it.
  ir::GlobalId culprit;
  std::vector<Span> loops;
};

/// Makes every loop stop once the invocation has run `limit` rounds in all. An invocation that was
/// stopped does not discard, so that it can report. Needs separateCallTree.
BoundLoops boundLoops(ir::Module& module, ir::EntryPoint& entry, uint32_t limit);

}  // namespace matiz::transform
