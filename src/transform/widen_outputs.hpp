#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// Gives each colour output of `fragment` four components, taking the missing ones from
/// (0, 0, 0, 1). GL draws a `vec3` into an RGBA target, and WebGPU refuses to.
void widenOutputs(ir::Module& module, ir::EntryPoint& fragment);

}  // namespace matiz::transform
