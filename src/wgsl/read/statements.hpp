#pragma once

#include "wgsl/read/context.hpp"

namespace matiz::wgsl::reading {

/// Appends the body of the current function. Returns whether control can reach its end.
bool readBody(Context& context, List<Statement> body);

}  // namespace matiz::wgsl::reading
