#pragma once

#include "ir/module.hpp"

namespace matiz::analysis {

/// Whether running `id`, with its blocks and callees, changes anything that outlasts it.
bool hasEffects(const ir::Module& module, ir::ValueId id);

/// Whether `id` has an effect beyond the invocation's own variables and outputs.
bool hasOutsideEffect(const ir::Module& module, ir::ValueId id);

/// Whether `id` fetches texels or loads from a storage buffer.
bool readsMemory(const ir::Module& module, ir::ValueId id);

}  // namespace matiz::analysis
