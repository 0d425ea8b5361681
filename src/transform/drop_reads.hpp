#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// Replaces each read of a texel, or of a buffer's scalar or vector, by one multiply-add a channel
/// on its address, so that the arithmetic before and after it stays. Returns whether there was any.
/// Needs separateCallTree.
bool dropReads(ir::Module& module, ir::EntryPoint& entry);

}  // namespace matiz::transform
