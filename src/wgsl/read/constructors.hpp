#pragma once

#include "wgsl/read/calls.hpp"

namespace matiz::wgsl::reading {

/// A call of a type: a zero, a conversion, or a value made of parts.
Operand construct(Context& context, const Call& call);

}  // namespace matiz::wgsl::reading
