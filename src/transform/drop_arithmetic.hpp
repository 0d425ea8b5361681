#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// Keeps each memory read that a stage's result depends on, with its address and the control flow
/// that leads to it, and whatever decides coverage, depth and where it stores. Drops the rest,
/// traffic in workgroup memory included. Colours and stored values become a sum of every channel
/// read and every input used, or the driver would drop those too. Needs separateCallTree.
void dropArithmetic(ir::Module& module, ir::EntryPoint& entry);

/// Drops the reads as well: what is left is the cost of writing as much from the same inputs.
void dropShading(ir::Module& module, ir::EntryPoint& entry);

}  // namespace matiz::transform
