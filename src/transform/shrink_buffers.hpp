#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// Confines a stage to the start of each long storage array that it reads, by dividing the indices
/// by 2 to the power of `shift`. Lengths stay, and so do arrays of atomics, whose cost would rise.
/// Returns whether there was any. Needs separateCallTree.
bool shrinkBuffers(ir::Module& module, ir::EntryPoint& entry, uint32_t shift);

}  // namespace matiz::transform
