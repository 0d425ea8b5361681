#include "emit/precedence.hpp"

namespace matiz::emit {

using ir::Op;

Precedence precedenceOf(Op op) {
  switch (op) {
    case Op::Negate:
    case Op::Not:
    case Op::Complement: return Precedence::Unary;
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder:
    case Op::MatrixProduct: return Precedence::Product;
    case Op::Add:
    case Op::Subtract: return Precedence::Sum;
    case Op::ShiftLeft:
    case Op::ShiftRight: return Precedence::Shift;
    case Op::And: return Precedence::BitAnd;
    case Op::Xor: return Precedence::BitXor;
    case Op::Or: return Precedence::BitOr;
    default: return ir::info(op).symbol.empty() ? Precedence::Primary : Precedence::Comparison;
  }
}

bool needsParentheses(Precedence operand, Precedence parent, Side side) {
  if (parent >= Precedence::Unary) return operand != Precedence::Primary;
  if (operand >= Precedence::Unary) return false;
  if (parent == Precedence::Conditional) return operand == parent && side == Side::Left;
  if (operand == parent) {
    return side == Side::Right || parent == Precedence::Comparison || parent == Precedence::Shift;
  }
  switch (parent) {
    case Precedence::LogicalOr:
    case Precedence::LogicalAnd: return operand < Precedence::Comparison;
    // A bare shift would let `a < b >> c` open a template list.
    case Precedence::Comparison:
    case Precedence::Sum: return operand < Precedence::Sum;
    default: return true;
  }
}

}  // namespace matiz::emit
