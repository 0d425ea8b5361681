#pragma once

#include "ir/module.hpp"

namespace matiz::glsl::writing {

/// Replaces textures and samplers by one handle for each pair that is used together, as a global
/// or as a parameter. It has a texture's type, which is `depth` only if the sampler compares. A
/// global one has its texture's name and binding, and names its sampler if it has any.
void combineSamplers(ir::Module& module);

}  // namespace matiz::glsl::writing
