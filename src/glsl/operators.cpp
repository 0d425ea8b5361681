#include "glsl/operators.hpp"

#include "glsl/conversions.hpp"
#include "ir/typing.hpp"

namespace matiz::glsl {
namespace {

/// Arrays and structs are compared part by part, in straight-line code.
constexpr uint64_t kMostComparedScalars = 4096;

bool isNumeric(const ir::Type& type) {
  return type.width != 0 && type.scalar != ScalarKind::Bool;
}

bool isIntegral(const ir::Type& type) {
  return type.isScalarOrVector() && ir::isInteger(type.scalar);
}

Op opOf(TokenKind kind) {
  switch (kind) {
    case TokenKind::Plus: return Op::Add;
    case TokenKind::Minus: return Op::Subtract;
    case TokenKind::Star: return Op::Multiply;
    case TokenKind::Slash: return Op::Divide;
    case TokenKind::Percent: return Op::Remainder;
    case TokenKind::Amp: return Op::And;
    case TokenKind::Pipe: return Op::Or;
    case TokenKind::Caret: return Op::Xor;
    case TokenKind::ShiftLeft: return Op::ShiftLeft;
    case TokenKind::ShiftRight: return Op::ShiftRight;
    case TokenKind::Less: return Op::Less;
    case TokenKind::LessEqual: return Op::LessEqual;
    case TokenKind::Greater: return Op::Greater;
    case TokenKind::GreaterEqual: return Op::GreaterEqual;
    case TokenKind::EqualEqual: return Op::Equal;
    default: return Op::NotEqual;  // `!=`, and `^^` between bools.
  }
}

/// These three give no id for operands that do not fit.
ValueId matrixArithmetic(const ir::Builder& builder, Op op, const Operand& left,
                         const Operand& right) {
  if (op == Op::Multiply) {
    const TypeId types[] = {left.type, right.type};
    if (!ir::resultType(builder.module().types, Op::MatrixProduct, types)) return {};
    return builder.op(Op::MatrixProduct, {left.value, right.value});
  }
  if (left.type == right.type && op != Op::Divide) return builder.op(op, {left.value, right.value});
  if (left.type != right.type && left.type != ir::kFloat && right.type != ir::kFloat) return {};
  return byColumn(builder, op, left.value, right.value);
}

ValueId arithmetic(const ir::Builder& builder, Op op, const Operand& left, const Operand& right) {
  const ir::Type& a = builder.module()[left.type];
  const ir::Type& b = builder.module()[right.type];
  if (!isNumeric(a) || !isNumeric(b) || a.scalar != b.scalar) return {};
  if (a.kind == TypeKind::Matrix || b.kind == TypeKind::Matrix) {
    return matrixArithmetic(builder, op, left, right);
  }
  if (a.width != b.width && a.width != 1 && b.width != 1) return {};
  return builder.op(op, {left.value, right.value});
}

ValueId shift(const ir::Builder& builder, Op op, const Operand& left, const Operand& right) {
  const ir::Type& a = builder.module()[left.type];
  const ir::Type& b = builder.module()[right.type];
  if (!isIntegral(a) || !isIntegral(b) || (b.width != 1 && b.width != a.width)) return {};
  return builder.op(op, {left.value, convert(builder, ScalarKind::Uint, right.value)});
}

/// One bool for two values of any one type.
ValueId compare(const ir::Builder& builder, Op op, ValueId left, ValueId right) {
  const bool isEqual = op == Op::Equal;
  if (const ir::Type& type = builder.module().typeOf(left); type.isScalarOrVector()) {
    const ValueId each = builder.op(op, {left, right});
    return type.width == 1 ? each : builder.op(isEqual ? Op::All : Op::Any, {each});
  }
  const std::vector<ValueId> leftParts = partsOf(builder, left);
  const std::vector<ValueId> rightParts = partsOf(builder, right);
  ValueId result;
  for (size_t i = 0; i < leftParts.size(); ++i) {
    const ValueId part = compare(builder, op, leftParts[i], rightParts[i]);
    result = result ? builder.op(isEqual ? Op::And : Op::Or, {result, part}) : part;
  }
  return result;
}

ValueId lowerBinary(Context& context, const ir::Builder& builder, TokenKind kind,
                    const Token& symbol, const Operand& left, const Operand& right) {
  const Op op = opOf(kind);
  const ir::Type& type = context.module[left.type];
  switch (op) {
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide: return arithmetic(builder, op, left, right);
    case Op::Remainder:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::ShiftLeft:
    case Op::ShiftRight:
      context.requireEs300(symbol.span, fmt::format("'{}'", symbol.text));
      if (op == Op::ShiftLeft || op == Op::ShiftRight) return shift(builder, op, left, right);
      return isIntegral(type) ? arithmetic(builder, op, left, right) : ValueId{};
    case Op::Equal:
    case Op::NotEqual:
      if (left.type != right.type) return {};
      if (kind == TokenKind::CaretCaret && left.type != ir::kBool) return {};
      requireFirstClass(context, left, "compared");
      if (context.types.facts(left.type).scalars > kMostComparedScalars) {
        throw context.error(symbol.span, "comparing more than {} numbers at once is not supported",
                            kMostComparedScalars);
      }
      return compare(builder, op, left.value, right.value);
    default:
      if (left.type != right.type || type.kind != TypeKind::Scalar) return {};
      return arithmetic(builder, op, left, right);
  }
}

std::string adviceFor(const Context& context, TokenKind kind, const Operand& left,
                      const Operand& right) {
  const ir::Type& type = context.module[left.type];
  if (kind == TokenKind::Percent && type.scalar == ScalarKind::Float) return "; use mod()";
  if (kind >= TokenKind::Less && kind <= TokenKind::GreaterEqual && type.kind == TypeKind::Vector) {
    return fmt::format("; use {}() for vectors", ir::info(opOf(kind)).glsl);
  }
  return conversionHint(context, left, right.type) + conversionHint(context, right, left.type);
}

ValueId negate(const ir::Builder& builder, const Operand& operand) {
  const ir::Constant* literal = builder.module().asConstant(operand.value);
  if (literal != nullptr && operand.type == ir::kFloat) {
    return builder.number(ir::kFloat, -literal->scalars[0].asFloat());
  }
  if (literal != nullptr && operand.type == ir::kInt) {
    return builder.number(ir::kInt, static_cast<int32_t>(-literal->scalars[0].asInt()));
  }
  const ir::Type& type = builder.module()[operand.type];
  if (type.kind == TypeKind::Matrix) {
    return builder.op(Op::MatrixProduct, {operand.value, builder.number(ir::kFloat, -1)});
  }
  if (type.scalar == ScalarKind::Uint) {
    return builder.op(Op::Subtract, {builder.zero(operand.type), operand.value});
  }
  return builder.op(Op::Negate, {operand.value});
}

}  // namespace

ValueId byColumn(const ir::Builder& builder, Op op, ValueId left, ValueId right) {
  const ir::Module& module = builder.module();
  const TypeId type = module[left].type == ir::kFloat ? module[right].type : module[left].type;
  const auto column = [&](ValueId value, uint32_t i) {
    return module[value].type == type ? builder.index(value, builder.number(ir::kInt, i)) : value;
  };
  std::vector<ValueId> columns(module[type].count);
  for (uint32_t i = 0; i < columns.size(); ++i) {
    columns[i] = builder.op(op, {column(left, i), column(right, i)});
  }
  return builder.construct(type, columns);
}

Operand applyUnary(Context& context, const Token& symbol, const Operand& operand) {
  const Span span = join(symbol.span, operand.span);
  const ir::Builder builder = context.at(span);
  const ir::Type& type = context.module[operand.type];
  ValueId value;
  if (symbol.kind == TokenKind::Bang) {
    if (operand.type == ir::kBool) value = builder.op(Op::Not, {operand.value});
  } else if (symbol.kind == TokenKind::Tilde) {
    context.requireEs300(symbol.span, "'~'");
    if (isIntegral(type)) value = builder.op(Op::Complement, {operand.value});
  } else if (isNumeric(type)) {
    value = symbol.kind == TokenKind::Minus ? negate(builder, operand) : operand.value;
  }
  if (!value) {
    throw context.error(symbol.span, "'{}' does not take '{}'", symbol.text,
                        context.nameOf(operand.type));
  }
  return {operand.type, value, span, operand.isConstant};
}

Operand applyBinary(Context& context, TokenKind kind, const Token& symbol, const Operand& left,
                    const Operand& right) {
  const Span span = join(left.span, right.span);
  const ir::Builder builder = context.at(span);
  ValueId value = lowerBinary(context, builder, kind, symbol, left, right);
  if (!value && context.features.desktop) {
    const Operand first = promote(context, left, context.module[right.type].scalar);
    const Operand second = promote(context, right, context.module[left.type].scalar);
    value = lowerBinary(context, builder, kind, symbol, first, second);
  }
  if (!value) {
    throw context.error(symbol.span, "'{}' does not take '{}' and '{}'{}", symbol.text,
                        context.nameOf(left.type), context.nameOf(right.type),
                        adviceFor(context, kind, left, right));
  }
  return {context.module[value].type, value, span, left.isConstant && right.isConstant};
}

}  // namespace matiz::glsl
