#pragma once

#include "ir/module.hpp"

namespace matiz::glsl::writing {

/// GLSL's variables start undefined, and its globals only from constants. This gives each variable
/// and output the first value that the IR promises: in its declaration, or else by statements.
/// Afterwards, one with no initial value needs none.
void initializeVariables(ir::Module& module);

}  // namespace matiz::glsl::writing
