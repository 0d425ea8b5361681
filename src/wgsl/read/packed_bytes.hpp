#pragma once

// The built-ins on four integers in one word, as the shifts that they stand for. An `I` in the
// function's name makes the bytes signed.

#include "wgsl/read/calls.hpp"

namespace matiz::wgsl::reading {

/// With `op` Clamp, each number is first brought into a byte's range.
Operand packBytes(Context& context, const Call& call, Op op);
Operand unpackBytes(Context& context, const Call& call, Op op);
Operand dotBytes(Context& context, const Call& call, Op op);

}  // namespace matiz::wgsl::reading
