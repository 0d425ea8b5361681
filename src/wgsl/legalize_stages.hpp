#pragma once

#include "ir/module.hpp"

namespace matiz::wgsl {

/// Makes each entry point one that WebGPU can run. It has a function of its own, which nothing
/// calls; a vertex stage has a position; integer varyings are flat. Points are one pixel wide, so
/// PointSize goes nowhere and PointCoord is the centre.
void legalizeStages(ir::Module& module);

}  // namespace matiz::wgsl
