#pragma once

#include "glsl/context.hpp"

namespace matiz::glsl {

/// Appends one statement to the current block. One that cannot be reached is checked and dropped.
void parseStatement(Context& context);

/// `{ ... }`, in the current scope. Gives the span of the closing brace.
Span parseBraces(Context& context);

}  // namespace matiz::glsl
