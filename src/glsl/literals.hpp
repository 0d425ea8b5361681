#pragma once

#include "glsl/operand.hpp"

namespace matiz::glsl {

/// The int, uint or float that a Number token spells.
Operand readNumber(Context& context, const Token& token);

}  // namespace matiz::glsl
