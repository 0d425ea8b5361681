#pragma once

#include "wgsl/read/operand.hpp"

namespace matiz::wgsl::reading {

/// Appends the instructions of `expression`. It may give a reference.
Operand readExpression(Context& context, const Expression& expression);
/// The same, and loads what a reference holds.
Operand readValue(Context& context, const Expression& expression);

// For these, `what` starts the message if the expression is not as asked.

/// A constant expression, as a bare constant.
Operand readConstant(Context& context, const Expression& expression, std::string_view what);
/// A positive integer that is a bare constant, perhaps abstract, or is made from overrides.
Operand readSize(Context& context, const Expression& expression, std::string_view what);

}  // namespace matiz::wgsl::reading
