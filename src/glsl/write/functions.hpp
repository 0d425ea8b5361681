#pragma once

#include "glsl/write/pointer_uses.hpp"
#include "glsl/write/symbols.hpp"

namespace matiz::glsl::writing {

/// Appends the definition of `function`, and names its locals.
void writeFunction(const Plan& plan, Symbols& symbols, PointerUses& pointerUses,
                   ir::FunctionId function, std::string& text);

}  // namespace matiz::glsl::writing
