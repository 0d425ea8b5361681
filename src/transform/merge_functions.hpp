#pragma once

#include "ir/module.hpp"

namespace matiz::transform {

/// Makes all calls of functions that have the same name and the same code go to the oldest.
void mergeEqualFunctions(ir::Module& module);

}  // namespace matiz::transform
