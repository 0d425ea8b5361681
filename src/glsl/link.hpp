#pragma once

#include "glsl/context.hpp"

namespace matiz::glsl {

/// Gives the inputs and outputs of the stages their locations. With both stages, varyings are
/// matched by name, and a fragment input that nothing feeds or reads is dropped.
void assignLocations(Context* vertex, Context* fragment);

}  // namespace matiz::glsl
