#include "wgsl/read/overloads.hpp"

#include <algorithm>

#include "base/quantities.hpp"
#include "ir/typing.hpp"

namespace matiz::wgsl::reading {
namespace {

constexpr size_t kMostOperands = 4;

/// Whether this letter of a signature stands for the row's generic kind.
bool isGeneric(char letter) {
  return letter == 'T' || letter == 't' || letter == 'V' || letter == 'S' || letter == '3' ||
         letter == 'M';
}

ScalarKind fixedKind(char letter) {
  if (letter == 'I') return ScalarKind::Int;
  if (letter == 'U' || letter == 'u') return ScalarKind::Uint;
  return letter == 'b' ? ScalarKind::Bool : ScalarKind::Float;
}

bool isForFloatOnly(Op op) {
  return op == Op::QuantizeToHalf || ir::has(op, ir::kUsesQuad);
}

bool countsBits(Op op) {
  return op >= Op::CountOneBits && op <= Op::InsertBits;
}

bool isArithmetic(Op op) {
  return op >= Op::Add && op <= Op::Remainder;
}

/// The kind that the generic operands turn into. Where they have none, typing fails later.
ScalarKind genericKind(const Context& context, const ir::OpInfo& row, std::string_view pattern,
                       std::span<const Operand> operands) {
  const bool takesIntegers = row.kinds.find('i') != std::string_view::npos;
  ScalarKind kind = takesIntegers ? ScalarKind::AbstractInt : ScalarKind::AbstractFloat;
  bool staysAbstract = !isForFloatOnly(row.op) && !countsBits(row.op);
  for (size_t i = 0; i < operands.size(); ++i) {
    staysAbstract = staysAbstract && operands[i].phase == Phase::Constant;
    if (!isGeneric(pattern[i])) continue;
    kind = commonKind(kind, context.module[operands[i].type].scalar).value_or(kind);
  }
  if (staysAbstract) return kind;
  if (kind == ScalarKind::AbstractInt) return ScalarKind::Int;
  return kind == ScalarKind::AbstractFloat ? ScalarKind::Float : kind;
}

/// Whether both are constants, and `isWrong` holds for a component of one and that of the other.
template <class IsWrong>
bool anyPair(const Context& context, const Operand& first, const Operand& second,
             const IsWrong& isWrong) {
  if (!first.known || !second.known) return false;
  const ScalarKind kind = context.module[first.type].scalar;
  const auto number = [&](ir::Scalar scalar) { return scalar.asNumber(kind); };
  return !std::ranges::equal(context.scalarsOf(first), context.scalarsOf(second),
                             std::not_fn(isWrong), number, number);
}

/// Some constant operands are wrong whatever the others turn out to be.
std::string_view constantFault(const Context& context, Op op, std::span<const Operand> operands) {
  const auto anyOf = [&](const Operand& operand, const auto& isWrong) {
    return operand.known &&
           std::ranges::any_of(context.scalarsOf(operand), isWrong, &ir::Scalar::asInt);
  };
  const ScalarKind kind = context.module[operands[0].type].scalar;
  switch (op) {
    case Op::Divide:
    case Op::Remainder:
      if (ir::isFloat(kind) || !anyOf(operands[1], std::logical_not())) return {};
      return "this divides an integer by zero";
    case Op::ShiftLeft:
    case Op::ShiftRight:
      if (kind == ScalarKind::AbstractInt) return {};
      if (!anyOf(operands[1], [](int64_t bits) { return bits >= 32; })) return {};
      return "a shift must be by less than 32 bits";
    case Op::Clamp:
      if (!anyPair(context, operands[1], operands[2], std::greater())) return {};
      return "the low limit of 'clamp' is above its high one";
    case Op::Smoothstep:
      if (!anyPair(context, operands[0], operands[1], std::equal_to())) return {};
      return "the edges of 'smoothstep' are equal";
    case Op::ExtractBits:
    case Op::InsertBits:
      if (!anyPair(context, operands.last(2)[0], operands.back(),
                   [](double offset, double count) { return offset + count > 32; })) {
        return {};
      }
      return "the offset and the count add up to more than 32 bits";
    default: return {};
  }
}

Error noOverload(const Context& context, std::string_view name, std::span<const Operand> arguments,
                 Range range) {
  std::string_view hint;
  for (const Operand& argument : arguments) {
    const ir::Type& first = context.module[arguments[0].type];
    const ir::Type& type = context.module[argument.type];
    if (!type.isScalarOrVector() || !first.isScalarOrVector()) continue;
    if (type.width != first.width) hint = "; give them one width";
    if (!commonKind(first.scalar, type.scalar)) hint = "; WGSL converts no value by itself";
  }
  return context.error(range, "'{}' does not take {}{}", name, typeList(context, arguments), hint);
}

}  // namespace

Operand applyRow(Context& context, Op op, std::span<const Operand> arguments, Range range,
                 std::string_view name) {
  const ir::OpInfo& row = ir::info(op);
  std::string_view pattern = row.operandPattern();
  if (pattern.empty()) pattern = op == Op::MatrixProduct ? "TT" : "T";
  if (arguments.size() != pattern.size()) {
    throw context.error(range, "'{}' takes {}, not {}", name, counted(pattern.size(), "argument"),
                        arguments.size());
  }
  const ScalarKind kind = genericKind(context, row, pattern, arguments);
  uint32_t width = 1;
  for (const Operand& argument : arguments) {
    const ir::Type& type = context.module[argument.type];
    if (type.kind == TypeKind::Vector) width = type.width;
  }

  std::array<Operand, kMostOperands> operands;
  std::array<TypeId, kMostOperands> types;
  for (size_t i = 0; i < arguments.size(); ++i) {
    operands[i] =
        materialize(context, arguments[i], isGeneric(pattern[i]) ? kind : fixedKind(pattern[i]));
    if (isArithmetic(op) || (op == Op::Mix && i == 2)) {
      operands[i] = spread(context, operands[i], width);
    }
    types[i] = operands[i].type;
  }
  const TypeId type = ir::resultType(context.module.types, op, {types.data(), arguments.size()});
  if (!type || (isForFloatOnly(op) && kind != ScalarKind::Float)) {
    throw noOverload(context, name, arguments, range);
  }
  const std::span used(operands.data(), arguments.size());
  if (const std::string_view fault = constantFault(context, op, used);
      !fault.empty() && !context.isSkipped) {
    throw context.error(range, "{}", fault);
  }
  return compute(context, op, type, used, range);
}

Operand applyOperator(Context& context, Op op, const Operand& left, const Operand& right,
                      Range range) {
  const std::string_view symbol = ir::info(op).symbol;
  if (op == Op::Multiply && (context.module[left.type].kind == TypeKind::Matrix ||
                             context.module[right.type].kind == TypeKind::Matrix)) {
    op = Op::MatrixProduct;
  }
  return applyRow(context, op, std::array{left, right}, range, symbol);
}

}  // namespace matiz::wgsl::reading
