#pragma once

#include "sim/shader/kernels/machine.hpp"

namespace matiz::sim {

/// Runs a step that reads or writes a buffer, an array or a texture. Whatever its operands hold, it
/// stays inside the resource.
void runAccess(Machine& machine, const Step& step);

}  // namespace matiz::sim
