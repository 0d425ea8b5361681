#pragma once

#include "glsl/qualifiers.hpp"

namespace matiz::glsl {

/// Reads a prototype or a definition, from the function's name on.
void parseFunction(Context& context, const Qualifiers& qualifiers, TypeId result);

/// Refuses recursion, calls nested too deep, and calls to what is never defined.
void checkCalls(const Context& context);

}  // namespace matiz::glsl
