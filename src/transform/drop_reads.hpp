#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// Replaces each texel read by one multiply-add a channel on its coordinate, so that the arithmetic
/// before and after it stays. Returns whether there was any. Needs separateCallTree.
bool dropReads(ir::Module& module, ir::EntryPoint& entry);

}  // namespace matiz::transform
