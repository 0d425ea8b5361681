#pragma once

#include <cstddef>

#include "ir/type.hpp"

namespace matiz::scene {

/// Whether a scalar of `kind` can have that value.
bool holds(ir::ScalarKind kind, double value);

/// Returns the end of what it wrote.
std::byte* writeScalar(ir::ScalarKind kind, double value, std::byte* to);

}  // namespace matiz::scene
