#pragma once

#include "glsl/write/helpers.hpp"

namespace matiz::glsl::writing {

/// Replaces the operations that GLSL ES 3.00 lacks and, if the module defines edge cases, guards
/// those whose operands might reach one.
void legalizeOperations(ir::Module& module, Helpers& helpers);

}  // namespace matiz::glsl::writing
