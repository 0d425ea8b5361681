#pragma once

#include "ir/module.hpp"

namespace matiz::glsl::writing {

/// The input error for something that the target lacks. `what` names it, as in "storage buffers".
Error lacks(const ir::Module& module, const Span& span, std::string_view what);

/// Throws that error at the first stage, resource, input or output that GLSL ES 3.00 cannot have.
void checkExpressible(const ir::Module& module);

}  // namespace matiz::glsl::writing
