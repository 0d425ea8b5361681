#pragma once

#include "glsl/operand.hpp"

namespace matiz::glsl {

// These append to the current block, and leave a place unread.

/// With the comma operator.
Operand parseExpression(Context& context);
/// Up to the next comma.
Operand parseAssignment(Context& context);

/// An integer that the language needs now, such as an array size. Leaves no instructions.
int64_t parseConstantInteger(Context& context, std::string_view what);

}  // namespace matiz::glsl
