#pragma once

#include "glsl/write/symbols.hpp"
#include "matiz/reflection.hpp"

namespace matiz::glsl::writing {

/// Adds one stage to `reflection`, which may already hold the other.
void reflect(const Plan& plan, const Symbols& symbols, Reflection& reflection);

}  // namespace matiz::glsl::writing
