#pragma once

#include "wgsl/read/context.hpp"

namespace matiz::wgsl::reading {

/// Reads a function, and adds an entry point where it has a stage.
void declareFunction(Context& context, const Declaration& declaration);

}  // namespace matiz::wgsl::reading
