#pragma once

#include "glsl/context.hpp"

namespace matiz::glsl {

/// Makes the function that the stage starts in: the user's `main` or a call of `mainImage`, between
/// the prologue and the epilogue. `file` is where to report that there is neither.
ir::FunctionId makeEntryFunction(Context& context, bool isMainImage, Range file);

/// Adds the stage to the module, once its inputs and outputs are final.
void addEntryPoint(const Context& context, ir::FunctionId function);

}  // namespace matiz::glsl
