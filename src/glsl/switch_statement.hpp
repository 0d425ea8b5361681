#pragma once

#include "glsl/context.hpp"

namespace matiz::glsl {

/// Reads a `switch`. The IR has no fall-through, so sections that fall into one another become one
/// case, in which each but the last is guarded by a test of the selector.
void parseSwitch(Context& context);

}  // namespace matiz::glsl
