#pragma once

#include "glsl/write/symbols.hpp"

namespace matiz::glsl::writing {

/// The text of the stage that `symbols` is for.
std::string print(const Plan& plan, Symbols& symbols);

}  // namespace matiz::glsl::writing
