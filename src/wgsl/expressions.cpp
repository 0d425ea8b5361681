#include "wgsl/expressions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "emit/numbers.hpp"
#include "ir/texture_call.hpp"

namespace matiz::wgsl {

using namespace ir;
using emit::Choice;
using emit::Precedence;
using emit::Side;

namespace {

bool isUniform(std::span<const Scalar> scalars) {
  return std::ranges::all_of(scalars, [&](Scalar scalar) { return scalar == scalars[0]; });
}

template <class Number>
Number arithmetic(Op op, Number left, Number right) {
  switch (op) {
    case Op::Add: return left + right;
    case Op::Subtract: return left - right;
    case Op::Multiply: return left * right;
    case Op::Divide: return left / right;
    default: return std::fmod(left, right);
  }
}

std::string_view sampleFunction(const TextureCall& call) {
  if (call.reference) {
    return call.level || call.ddx ? "textureSampleCompareLevel" : "textureSampleCompare";
  }
  if (call.level) return "textureSampleLevel";
  if (call.ddx) return "textureSampleGrad";
  return call.bias ? "textureSampleBias" : "textureSample";
}

}  // namespace

bool ExpressionWriter::mixesShapes(Op op) {
  return op == Op::Add || op == Op::Subtract || op == Op::Multiply || op == Op::Divide ||
         op == Op::Remainder;
}

void ExpressionWriter::value(ValueId id) {
  const Instruction& instruction = module_[id];
  if (instruction.op == Op::Constant || inlining_.isInline(id)) return definition(id);
  if (precedence(id) == Precedence::Unary) text_ += '*';
  text_ += symbols_[id];
}

void ExpressionWriter::argument(ValueId id) {
  if (module_.typeOf(id).kind != TypeKind::Pointer) return value(id);
  if (precedence(id) == Precedence::Unary) {
    text_ += symbols_[id];
    return;
  }
  text_ += '&';
  value(id);
}

void ExpressionWriter::operand(ValueId id, Precedence parent, Side side) {
  const bool isWrapped = needsParentheses(precedence(id), parent, side);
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
  const bool isWhole = parent == Precedence::Primary;
  if (isSpread(id)) {
    if (const Constant* spread = module_.asConstant(id)) {
      return literal(module_.typeOf(id).scalar, spread->scalars[0]);
    }
    id = module_[id].operands[0];
  }
  isWhole ? value(id) : operand(id, parent, side);
}

void ExpressionWriter::zero(TypeId type) {
  if (module_[type].isScalarOrVector()) {
    const std::array<Scalar, 4> zeros{};
    return constant(type, std::span(zeros).first(module_[type].width));
  }
  text_ += symbols_[type];
  text_ += "()";
}

bool ExpressionWriter::isConstant(ValueId id, const std::vector<bool>& isNamedConstant) const {
  const Instruction& instruction = module_[id];
  if (instruction.op == Op::Constant) return true;
  if (!inlining_.isInline(id)) return isNamedConstant[id.index];
  return has(instruction.op, kPure) &&
         std::ranges::all_of(instruction.operands,
                             [&](ValueId operand) { return isConstant(operand, isNamedConstant); });
}

Precedence ExpressionWriter::precedence(ValueId id) const {
  const Instruction& instruction = module_[id];
  if (const Constant* constant = module_.asConstant(id)) {
    const bool isNegative =
        module_[constant->type].kind == TypeKind::Scalar && constant->scalars[0].asInt() < 0;
    return isNegative ? Precedence::Unary : Precedence::Primary;
  }
  if (!inlining_.isInline(id)) {
    const bool isDereferenced = (instruction.op == Op::Parameter || instruction.op == Op::Let) &&
                                module_[instruction.type].kind == TypeKind::Pointer;
    return isDereferenced ? Precedence::Unary : Precedence::Primary;
  }
  if (instruction.op == Op::Load) return precedence(instruction.operands[0]);
  if (inlining_[id].choice == Choice::And) return Precedence::LogicalAnd;
  if (inlining_[id].choice == Choice::Or) return Precedence::LogicalOr;
  return emit::precedenceOf(instruction.op);
}

bool ExpressionWriter::isSpread(ValueId id) const {
  const Instruction& instruction = module_[id];
  if (module_[instruction.type].kind != TypeKind::Vector) return false;
  if (const Constant* constant = module_.asConstant(id)) return isUniform(constant->scalars);
  return instruction.op == Op::Construct && inlining_.isInline(id) &&
         instruction.operands.size() == 1 &&
         module_.typeOf(instruction.operands[0]).kind == TypeKind::Scalar;
}

bool ExpressionWriter::isAbstract(ValueId id) const {
  const Instruction& instruction = module_[id];
  if (instruction.type != kFloat && instruction.type != kInt) return false;
  if (instruction.op == Op::Constant) return true;
  const auto isBare = [&](ValueId operand) { return isAbstract(operand); };
  return (instruction.op == Op::Negate || mixesShapes(instruction.op)) && inlining_.isInline(id) &&
         std::ranges::all_of(instruction.operands, isBare);
}

std::optional<double> ExpressionWriter::abstractValue(ValueId id) const {
  const Instruction& instruction = module_[id];
  if (const Constant* constant = module_.asConstant(id)) {
    const Scalar scalar = constant->scalars[0];
    if (instruction.type == kInt) return static_cast<double>(scalar.asInt());
    return emit::literalAsDouble(static_cast<float>(scalar.asFloat()));
  }
  if (instruction.op != Op::Negate && !mixesShapes(instruction.op)) return {};
  const std::optional<double> left = abstractValue(instruction.operands[0]);
  if (!left) return {};
  if (instruction.op == Op::Negate) return -*left;
  const std::optional<double> right = abstractValue(instruction.operands[1]);
  if (!right) return {};
  const double wide = arithmetic(instruction.op, *left, *right);
  if (instruction.type == kInt) {
    return std::abs(wide) <= INT32_MAX ? std::optional(std::trunc(wide)) : std::nullopt;
  }
  const float narrow =
      arithmetic(instruction.op, static_cast<float>(*left), static_cast<float>(*right));
  return static_cast<float>(wide) == narrow ? std::optional(wide) : std::nullopt;
}

bool ExpressionWriter::wouldChangeAsAbstract(ValueId id) const {
  const Instruction& instruction = module_[id];
  const auto isBare = [&](ValueId operand) { return isAbstract(operand); };
  if (instruction.operands.empty() || !std::ranges::all_of(instruction.operands, isBare)) {
    return false;
  }
  if (instruction.op == Op::Convert) return instruction.type != kFloat;
  return !abstractValue(id);
}

void ExpressionWriter::definition(ValueId id) {
  const Instruction& instruction = module_[id];
  const std::vector<ValueId>& operands = instruction.operands;
  switch (instruction.op) {
    case Op::Constant: return constant(instruction.type, module_.asConstant(id)->scalars);
    case Op::Let:
    case Op::Load: return value(operands[0]);
    case Op::Member: {
      const Type& base = module_.typeOf(operands[0]);
      const bool isPointer = base.kind == TypeKind::Pointer;
      operand(operands[0], Precedence::Primary);
      text_ += '.';
      text_ += symbols_.memberNames(isPointer ? base.element
                                              : module_[operands[0]].type)[instruction.immediate];
      return;
    }
    case Op::Index: return index(instruction);
    case Op::Swizzle:
      operand(operands[0], Precedence::Primary);
      text_ += '.';
      text_ += instruction.swizzle().letters();
      return;
    case Op::Convert: needsSuffix_ = wouldChangeAsAbstract(id); [[fallthrough]];
    case Op::Construct: return call(symbols_[instruction.type], operands);
    case Op::Bitcast: return call("bitcast<" + symbols_[instruction.type] + ">", operands);
    case Op::Call: return call(symbols_[instruction.callee()], operands);
    case Op::If: return choice(id);
    default: break;
  }
  if (has(instruction.op, kTexture)) return texture(instruction);
  needsSuffix_ = needsSuffix_ || wouldChangeAsAbstract(id);
  const std::string_view symbol = info(instruction.op).symbol;
  if (symbol.empty()) return builtin(instruction);
  if (operands.size() == 2) return binary(instruction);
  text_ += symbol;
  operand(operands[0], Precedence::Unary);
}

void ExpressionWriter::constant(TypeId type, std::span<const Scalar> scalars) {
  const Type& shape = module_[type];
  if (shape.kind == TypeKind::Scalar) return literal(shape.scalar, scalars[0]);
  text_ += symbols_[type];
  text_ += '(';
  if (shape.kind == TypeKind::Vector || shape.kind == TypeKind::Matrix) {
    const bool isSpread = shape.kind == TypeKind::Vector && isUniform(scalars);
    for (size_t i = 0; i < (isSpread ? 1 : scalars.size()); ++i) {
      if (i != 0) text_ += ", ";
      literal(shape.scalar, scalars[i]);
    }
  } else if (!isUniform(scalars) || scalars[0].bits != 0) {
    for (size_t i = 0; !scalars.empty(); ++i) {
      const TypeId part = shape.kind == TypeKind::Array ? shape.element : shape.members[i].type;
      const uint32_t count = module_.types.scalarCount(part);
      if (i != 0) text_ += ", ";
      constant(part, scalars.first(count));
      scalars = scalars.subspan(count);
    }
  }
  text_ += ')';
}

void ExpressionWriter::literal(ScalarKind kind, Scalar scalar) {
  const bool hasSuffix = std::exchange(needsSuffix_, false);
  if (kind == ScalarKind::Bool) {
    text_ += scalar.bits != 0 ? "true" : "false";
  } else if (isFloat(kind)) {
    emit::appendFloat(text_, static_cast<float>(scalar.asFloat()));
    if (kind == ScalarKind::Half || hasSuffix) text_ += kind == ScalarKind::Half ? 'h' : 'f';
  } else if (scalar.asInt() == INT32_MIN) {
    text_ += "i32(-2147483648)";
  } else {
    text_ += std::to_string(scalar.asInt());
    if (kind == ScalarKind::Uint || hasSuffix) text_ += kind == ScalarKind::Uint ? 'u' : 'i';
  }
}

void ExpressionWriter::binary(const Instruction& instruction) {
  const ValueId left = instruction.operands[0];
  const ValueId right = instruction.operands[1];
  const Precedence own = emit::precedenceOf(instruction.op);
  const bool mixes = mixesShapes(instruction.op);
  // Of two spread scalars, one must stay a vector.
  mixes && !isSpread(right) ? narrowed(left, own, Side::Left) : operand(left, own, Side::Left);
  text_ += ' ';
  text_ += info(instruction.op).symbol;
  text_ += ' ';
  mixes ? narrowed(right, own, Side::Right) : operand(right, own, Side::Right);
}

void ExpressionWriter::choice(ValueId id) {
  const Instruction& branch = module_[id];
  const ValueId ifTrue = emit::yieldOf(module_, branch.blocks[kThen]);
  const ValueId ifFalse = emit::yieldOf(module_, branch.blocks[kElse]);
  if (inlining_[id].choice == Choice::Select) {
    return call("select", std::array{ifFalse, ifTrue, branch.operands[0]});
  }
  const bool isAnd = inlining_[id].choice == Choice::And;
  const Precedence own = isAnd ? Precedence::LogicalAnd : Precedence::LogicalOr;
  operand(branch.operands[0], own, Side::Left);
  text_ += isAnd ? " && " : " || ";
  operand(isAnd ? ifTrue : ifFalse, own, Side::Right);
}

void ExpressionWriter::index(const Instruction& instruction) {
  const Type& base = module_.typeOf(instruction.operands[0]);
  const TypeKind kind = base.kind == TypeKind::Pointer ? module_[base.element].kind : base.kind;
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

void ExpressionWriter::builtin(const Instruction& instruction) {
  const std::vector<ValueId>& operands = instruction.operands;
  switch (instruction.op) {
    case Op::FrexpFraction:
    case Op::FrexpExponent:
      call("frexp", operands);
      text_ += instruction.op == Op::FrexpFraction ? ".fract" : ".exp";
      return;
    case Op::AtomicCompareExchange:
      call("atomicCompareExchangeWeak", operands);
      text_ += ".old_value";
      return;
    case Op::Mix:
      text_ += "mix(";
      listItem(operands[0], false);
      listItem(operands[1], false);
      narrowed(operands[2], Precedence::Primary, Side::Right);
      text_ += ')';
      return;
    default: return call(info(instruction.op).wgsl, operands);
  }
}

void ExpressionWriter::texture(const Instruction& instruction) {
  const TextureCall parts = TextureCall::of(instruction);
  std::vector<ValueId> arguments = instruction.operands;
  switch (instruction.op) {
    case Op::TextureSample:
      if (!parts.reference) return call(sampleFunction(parts), arguments);
      arguments = {parts.texture, parts.sampler,   parts.coordinate,
                   parts.layer,   parts.reference, parts.offset};
      std::erase(arguments, ValueId{});
      call(sampleFunction(parts), arguments);
      if (parts.bias) text_ += " /* WGSL compares without a bias */";
      if (const Constant* level = parts.level ? module_.asConstant(parts.level) : nullptr;
          parts.ddx || (parts.level && (level == nullptr || level->scalars[0].bits != 0))) {
        text_ += " /* WGSL compares at level 0 */";
      }
      return;
    case Op::TextureGather:
      if (parts.component) std::rotate(arguments.begin(), arguments.end() - 1, arguments.end());
      return call(parts.reference ? "textureGatherCompare" : "textureGather", arguments);
    case Op::TextureLoad: return call("textureLoad", arguments);
    case Op::TextureStore: return call("textureStore", arguments);
    default: return call(info(instruction.op).wgsl, arguments);
  }
}

void ExpressionWriter::call(std::string_view name, std::span<const ValueId> arguments) {
  text_ += name;
  text_ += '(';
  for (size_t i = 0; i < arguments.size(); ++i) listItem(arguments[i], i + 1 == arguments.size());
  text_ += ')';
}

void ExpressionWriter::listItem(ValueId id, bool isLast) {
  if (isLast) return argument(id);
  // In `f(a < b, c > d)`, WGSL would see the template list `<b, c>`.
  const Precedence own = precedence(id);
  const bool mayOpenList = own <= Precedence::LogicalAnd ||
                           (own == Precedence::Comparison && module_[id].op == Op::Less);
  mayOpenList ? operand(id, Precedence::Primary) : argument(id);
  text_ += ", ";
}

}  // namespace matiz::wgsl
