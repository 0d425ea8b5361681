#pragma once

#include "ir/module.hpp"
#include "sim/shader/code.hpp"

namespace matiz::sim {

/// Code for `entry` that is correct, with registers that are not yet narrowed or allocated. The
/// module is in WebGPU's coordinates, and its overrides are constants.
///
/// The first `counted` instructions of the module are counted and checked for hazards.
Code lower(const ir::Module& module, const ir::EntryPoint& entry, uint32_t counted);

}  // namespace matiz::sim
