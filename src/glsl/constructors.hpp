#pragma once

#include "glsl/calls.hpp"

namespace matiz::glsl {

/// A value of `type` from the arguments of `call`. They give an unsized array its size.
Operand construct(Context& context, TypeId type, const CallSite& call);

/// An expression, or desktop GLSL's `{a, b}`, as a value of `type`. It gives an array its size.
Operand parseInitialValue(Context& context, TypeId type, std::string_view what);

}  // namespace matiz::glsl
