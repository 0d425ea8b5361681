#pragma once

#include "ir/module.hpp"

namespace matiz::glsl::writing {

/// Makes integer varyings flat, and has a vertex stage write the point size, which GL leaves
/// undefined where WebGPU has one pixel.
void legalizeStages(ir::Module& module);

}  // namespace matiz::glsl::writing
