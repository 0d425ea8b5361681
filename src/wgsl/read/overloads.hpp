#pragma once

#include "wgsl/read/operand.hpp"

namespace matiz::wgsl::reading {

/// Applies a row of ops.def to values as WGSL does: abstract ones take the kind of those beside
/// them. `name` is how the user spelled the operation.
Operand applyRow(Context& context, Op op, std::span<const Operand> arguments, Range range,
                 std::string_view name);

/// A binary operator, other than `&&` and `||`.
Operand applyOperator(Context& context, Op op, const Operand& left, const Operand& right,
                      Range range);

}  // namespace matiz::wgsl::reading
