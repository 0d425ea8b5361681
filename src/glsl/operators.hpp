#pragma once

// Type checking and lowering of the operators that always evaluate their operands. Operands are
// values, already loaded.

#include "glsl/operand.hpp"

namespace matiz::glsl {

/// `+`, `-`, `!` or `~`.
Operand applyUnary(Context& context, const Token& symbol, const Operand& operand);

/// `kind` is the operator itself where `symbol` is `+=` or the like.
Operand applyBinary(Context& context, TokenKind kind, const Token& symbol, const Operand& left,
                    const Operand& right);

/// `op` between the columns of matrices of one type, or those of a matrix and a scalar.
ValueId byColumn(const ir::Builder& builder, Op op, ValueId left, ValueId right);

}  // namespace matiz::glsl
