#pragma once

// Desktop GLSL's implicit conversions: int to uint, and either to float. Without
// Features::desktop, nothing here converts.

#include "glsl/operand.hpp"

namespace matiz::glsl {

/// Whether a `from` is no `to`, but becomes one by itself.
bool converts(const Context& context, TypeId from, TypeId to);

/// The value with scalars of `kind` if it converts to that, and otherwise as it is.
Operand promote(Context& context, Operand value, ScalarKind kind);

/// The value as a `type`. Throws if it is none and converts to none; `what` names its role.
Operand coerce(Context& context, const Operand& value, TypeId type, std::string_view what);

}  // namespace matiz::glsl
