#pragma once

#include "glsl/calls.hpp"

namespace matiz::glsl {

/// A value of `type` from the arguments of `call`. They give an unsized array its size.
Operand construct(Context& context, TypeId type, const CallSite& call);

}  // namespace matiz::glsl
