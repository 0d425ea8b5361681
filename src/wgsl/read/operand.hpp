#pragma once

// Constants, abstract numbers, and the operations that fold where their operands allow it.

#include <optional>
#include <span>

#include "wgsl/read/context.hpp"

namespace matiz::wgsl::reading {

Operand constantOperand(Context& context, ir::Constant constant, Range range);
/// A scalar, or a vector with `value` in each component.
Operand numberOperand(Context& context, TypeId type, double value, Range range);
Operand runtimeOperand(const Context& context, ValueId value, Range range);

/// The value that a reference holds; any other operand as it is.
Operand load(Context& context, const Operand& operand);

/// Appends an operation on values of the right types, and evaluates it if they are constants.
Operand compute(Context& context, Op op, TypeId type, std::span<const Operand> operands,
                Range range, uint32_t immediate = 0);
Operand spread(Context& context, const Operand& operand, uint32_t width);

/// The kind that both turn into by themselves, if there is one.
std::optional<ScalarKind> commonKind(ScalarKind first, ScalarKind second);
/// `type`, which is no struct, with scalars of another kind.
TypeId withKind(Context& context, TypeId type, ScalarKind kind);

/// Turns an abstract operand into `kind` if it can become that. Leaves any other as it is.
Operand materialize(Context& context, const Operand& operand, ScalarKind kind);
/// Into i32 or f32, where nothing asks for another kind.
Operand concretize(Context& context, const Operand& operand);
/// The operand as a value of `type`, or else an error about `what`.
Operand convert(Context& context, const Operand& operand, TypeId type, std::string_view what);

/// The operands' types, for a message: "(f32, vec2<u32>)".
std::string typeList(const Context& context, std::span<const Operand> operands);

}  // namespace matiz::wgsl::reading
