#include "emit/expression_writer.hpp"

#include <algorithm>

#include "emit/text_limit.hpp"

namespace matiz::emit {

using namespace ir;

bool areAllEqual(std::span<const Scalar> scalars) {
  return std::ranges::all_of(scalars, [&](Scalar scalar) { return scalar == scalars[0]; });
}

void ExpressionWriter::value(ValueId id) {
  checkTextSize(text_, module_, module_[id].span);
  if (inlining_.isInline(id) || module_[id].op == Op::Constant) return definition(id);
  text_ += symbols_[id];
}

void ExpressionWriter::definition(ValueId id) {
  const Instruction& instruction = module_[id];
  const Operands& operands = instruction.operands;
  switch (instruction.op) {
    case Op::Constant: return constant(instruction.type, module_.asConstant(id)->scalars);
    case Op::Let:
    case Op::Load: return value(operands[0]);
    case Op::Member:
      operand(operands[0], Precedence::Primary);
      text_ += '.';
      text_ += symbols_.memberNames(module_.valueTypeOf(operands[0]))[instruction.immediate];
      return;
    case Op::Index: return index(instruction);
    case Op::Swizzle:
      operand(operands[0], Precedence::Primary);
      text_ += '.';
      for (uint32_t i = 0; i < instruction.swizzle().size(); ++i)
        text_ += "xyzw"[instruction.swizzle()[i]];
      return;
    case Op::Convert:
    case Op::Construct: return call(symbols_[instruction.type], operands);
    case Op::Call: return call(symbols_[instruction.callee()], operands);
    case Op::If: return logical(id);
    default: break;
  }
  if (operands.size() == 2) return binary(instruction);
  text_ += info(instruction.op).symbol;
  operand(operands[0], Precedence::Unary);
}

bool ExpressionWriter::mixesShapes(Op op) const {
  return op == Op::Add || op == Op::Subtract || op == Op::Multiply || op == Op::Divide ||
         op == Op::Remainder;
}

void ExpressionWriter::operand(ValueId id, Precedence parent, Side side) {
  const Precedence own = precedence(id);
  const bool isWrapped = own != Precedence::Primary && needsParentheses(own, parent, side);
  if (isWrapped) text_ += '(';
  value(id);
  if (isWrapped) text_ += ')';
}

void ExpressionWriter::negated(ValueId condition) {
  if (module_[condition].op == Op::Not && inlining_.isInline(condition)) {
    return value(module_[condition].operands[0]);
  }
  text_ += '!';
  operand(condition, Precedence::Unary);
}

void ExpressionWriter::narrowed(ValueId id, Precedence parent, Side side) {
  if (isSpread(id)) {
    if (const Constant* spread = module_.asConstant(id)) {
      return literal(module_.typeOf(id).scalar, spread->scalars[0]);
    }
    id = module_[id].operands[0];
  }
  parent == Precedence::Primary ? value(id) : operand(id, parent, side);
}

Precedence ExpressionWriter::precedence(ValueId id) const {
  const Instruction& instruction = module_[id];
  if (instruction.op == Op::Constant) {
    const bool isNegative = module_[instruction.type].kind == TypeKind::Scalar &&
                            module_.asConstant(id)->scalars[0].asInt() < 0;
    return isNegative ? Precedence::Unary : Precedence::Primary;
  }
  if (!inlining_.isInline(id)) return Precedence::Primary;
  if (instruction.op == Op::Load) return precedence(instruction.operands[0]);
  if (inlining_[id].choice == Choice::And) return Precedence::LogicalAnd;
  if (inlining_[id].choice == Choice::Or) return Precedence::LogicalOr;
  return precedenceOf(instruction.op);
}

bool ExpressionWriter::isSpread(ValueId id) const {
  const Instruction& instruction = module_[id];
  if (instruction.op != Op::Constant && instruction.op != Op::Construct) return false;
  if (module_[instruction.type].kind != TypeKind::Vector) return false;
  if (const Constant* constant = module_.asConstant(id)) return areAllEqual(constant->scalars);
  return inlining_.isInline(id) && instruction.operands.size() == 1 &&
         module_.typeOf(instruction.operands[0]).kind == TypeKind::Scalar;
}

void ExpressionWriter::constant(TypeId type, std::span<const Scalar> scalars) {
  const Type& shape = module_[type];
  if (shape.kind == TypeKind::Scalar) return literal(shape.scalar, scalars[0]);
  text_ += symbols_[type];
  text_ += '(';
  if (shape.kind == TypeKind::Vector || shape.kind == TypeKind::Matrix) {
    const bool isSpread = shape.kind == TypeKind::Vector && areAllEqual(scalars);
    for (size_t i = 0; i < (isSpread ? 1 : scalars.size()); ++i) {
      if (i != 0) text_ += ", ";
      literal(shape.scalar, scalars[i]);
    }
  } else {
    parts(shape, scalars);
  }
  text_ += ')';
}

void ExpressionWriter::parts(const Type& type, std::span<const Scalar> scalars) {
  for (size_t i = 0; !scalars.empty(); ++i) {
    const TypeId part = type.kind == TypeKind::Array ? type.element : type.members[i].type;
    const uint32_t count = module_.types.scalarCount(part);
    if (i != 0) text_ += ", ";
    constant(part, scalars.first(count));
    scalars = scalars.subspan(count);
  }
}

void ExpressionWriter::call(std::string_view name, std::span<const ValueId> arguments) {
  text_ += name;
  text_ += '(';
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (i != 0) text_ += ", ";
    listItem(arguments[i], i + 1 == arguments.size());
  }
  text_ += ')';
}

void ExpressionWriter::listItem(ValueId id, bool /*isLast*/) {
  value(id);
}

void ExpressionWriter::infix(ValueId left, std::string_view symbol, ValueId right, Precedence own) {
  operand(left, own, Side::Left);
  text_ += ' ';
  text_ += symbol;
  text_ += ' ';
  operand(right, own, Side::Right);
}

void ExpressionWriter::binary(const Instruction& instruction) {
  const ValueId left = instruction.operands[0];
  const ValueId right = instruction.operands[1];
  const Precedence own = precedenceOf(instruction.op);
  const std::string_view symbol = info(instruction.op).symbol;
  if (!mixesShapes(instruction.op)) return infix(left, symbol, right, own);
  // Of two spread scalars one must stay a vector, and so must what is shifted.
  const bool keepsLeft = isSpread(right) || own == Precedence::Shift;
  keepsLeft ? operand(left, own, Side::Left) : narrowed(left, own, Side::Left);
  text_ += ' ';
  text_ += symbol;
  text_ += ' ';
  narrowed(right, own, Side::Right);
}

void ExpressionWriter::logical(ValueId id) {
  const Instruction& branch = module_[id];
  const bool isAnd = inlining_[id].choice == Choice::And;
  infix(branch.operands[0], isAnd ? "&&" : "||",
        module_.yieldOf(branch.blocks[isAnd ? kThen : kElse]),
        isAnd ? Precedence::LogicalAnd : Precedence::LogicalOr);
}

void ExpressionWriter::index(const Instruction& instruction) {
  const TypeKind kind = module_[module_.valueTypeOf(instruction.operands[0])].kind;
  const Constant* known = module_.asConstant(instruction.operands[1]);
  operand(instruction.operands[0], Precedence::Primary);
  if (known != nullptr && kind == TypeKind::Vector) {
    text_ += '.';
    text_ += "xyzw"[known->scalars[0].bits];
    return;
  }
  text_ += '[';
  if (known != nullptr) {
    text_ += std::to_string(known->scalars[0].asInt());
  } else {
    value(instruction.operands[1]);
  }
  text_ += ']';
}

}  // namespace matiz::emit
