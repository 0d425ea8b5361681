#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// Makes a stage do its arithmetic twice, with the same reads, control flow and colour.
///
/// Each value that comes from an input or a read gets a twin, computed the same way from slightly
/// different numbers so that the driver cannot merge the two. Twins never steer anything: where
/// the original becomes an address, a condition or an output, the twin goes into a checksum.
/// Needs separateCallTree.
void doubleArithmetic(ir::Module& module, ir::EntryPoint& entry);

}  // namespace matiz::transform
