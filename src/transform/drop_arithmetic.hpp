#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// Keeps each memory read that a fragment stage's result depends on, with its address and the
/// control flow that leads to it, and whatever decides coverage and depth. Drops the rest. The
/// colour becomes a sum of every channel read and every input used, or the driver would drop those
/// too. Needs separateCallTree.
void dropArithmetic(ir::Module& module, ir::EntryPoint& entry);

/// Drops the reads as well: what is left is the cost of filling pixels from the same inputs.
void dropShading(ir::Module& module, ir::EntryPoint& entry);

}  // namespace matiz::transform
