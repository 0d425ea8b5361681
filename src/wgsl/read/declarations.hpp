#pragma once

#include "wgsl/read/context.hpp"

namespace matiz::wgsl::reading {

/// Reads a declaration, in a function or outside, and fills in its symbol. All that it names must
/// have been declared.
void declare(Context& context, const Declaration& declaration);

}  // namespace matiz::wgsl::reading
