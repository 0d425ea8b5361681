#pragma once

#include <cstdint>

#include "ir/op.hpp"

namespace matiz::emit {

/// From loosest to tightest.
enum class Precedence : uint8_t {
  Conditional,
  LogicalOr,
  LogicalAnd,
  BitOr,
  BitXor,
  BitAnd,
  Comparison,
  Shift,
  Sum,
  Product,
  Unary,
  Primary,
};

enum class Side : uint8_t { Left, Right };

/// Of `op` written with its symbol; Primary for one that has none.
Precedence precedenceOf(ir::Op op);

/// Whether an operand of an operator needs parentheses. This is WGSL's rule, which refuses the
/// mixtures that people misread, such as `a & b == c`. What it leaves bare, GLSL reads alike.
bool needsParentheses(Precedence operand, Precedence parent, Side side);

}  // namespace matiz::emit
