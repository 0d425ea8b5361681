#pragma once

// The built-in functions of ES 3.10 and desktop GLSL that the table of operations has no row for.

#include <span>

#include "glsl/calls.hpp"

namespace matiz::glsl {

/// Gives no id if the arguments do not fit.
using Expansion = ValueId (*)(Context& context, const CallSite& call);

struct LaterFunction {
  std::string_view name;
  Expansion expansion;
};

std::span<const LaterFunction> laterFunctions();

}  // namespace matiz::glsl
