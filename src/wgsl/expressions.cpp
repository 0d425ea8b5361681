#include "wgsl/expressions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "emit/numbers.hpp"
#include "ir/texture_call.hpp"
#include "wgsl/spelling.hpp"

namespace matiz::wgsl {

using namespace ir;
using emit::Choice;
using emit::Precedence;

namespace {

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

bool asksIfExchanged(const Module& module, const Instruction& instruction) {
  return instruction.op == Op::Equal && instruction.immediate == kAsksIfExchanged &&
         module[instruction.operands[0]].op == Op::AtomicCompareExchange;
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

void ExpressionWriter::value(ValueId id) {
  if (isDereferenced(id)) text_ += '*';
  emit::ExpressionWriter::value(id);
  if (module_[id].op == Op::AtomicCompareExchange) text_ += ".old_value";
}

void ExpressionWriter::argument(ValueId id) {
  if (module_.typeOf(id).kind != TypeKind::Pointer) return value(id);
  if (isDereferenced(id)) {
    text_ += symbols_[id];
    return;
  }
  text_ += '&';
  value(id);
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

bool ExpressionWriter::isDereferenced(ValueId id) const {
  const Instruction& instruction = module_[id];
  return (instruction.op == Op::Parameter || instruction.op == Op::Let) &&
         module_[instruction.type].kind == TypeKind::Pointer;
}

Precedence ExpressionWriter::precedence(ValueId id) const {
  if (asksIfExchanged(module_, module_[id])) return Precedence::Primary;
  return isDereferenced(id) ? Precedence::Unary : emit::ExpressionWriter::precedence(id);
}

bool ExpressionWriter::isAbstract(ValueId id) const {
  const Instruction& instruction = module_[id];
  if (instruction.type != kFloat && instruction.type != kInt) return false;
  if (instruction.op == Op::Constant) return true;
  return inlining_.isInline(id) && (instruction.op == Op::Negate || mixesShapes(instruction.op)) &&
         areAbstract(instruction.operands);
}

bool ExpressionWriter::areAbstract(const Operands& operands) const {
  // From the right, since long chains lean to the left.
  for (size_t i = operands.size(); i-- > 0;) {
    if (!isAbstract(operands[i])) return false;
  }
  return true;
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
  if (instruction.operands.empty() || !areAbstract(instruction.operands)) return false;
  if (instruction.op == Op::Convert) return instruction.type != kFloat;
  return !abstractValue(id);
}

void ExpressionWriter::definition(ValueId id) {
  const Instruction& instruction = module_[id];
  const Operands& operands = instruction.operands;
  if (instruction.op == Op::Bitcast)
    return call("bitcast<" + symbols_[instruction.type] + ">", operands);
  if (inlining_[id].choice == Choice::Select) {
    return call("select", std::array{module_.yieldOf(instruction.blocks[kElse]),
                                     module_.yieldOf(instruction.blocks[kThen]), operands[0]});
  }
  if (asksIfExchanged(module_, instruction)) {
    emit::ExpressionWriter::value(operands[0]);
    text_ += ".exchanged";
    return;
  }
  if (has(instruction.op, kTexture)) return texture(instruction);
  const OpInfo& row = info(instruction.op);
  const bool isFunction =
      row.symbol.empty() && (!row.signature.empty() || !row.wgsl.empty() || has(row.op, kAtomic));
  if (isFunction || !row.symbol.empty() || row.op == Op::Convert) {
    needsSuffix_ = needsSuffix_ || wouldChangeAsAbstract(id);
  }
  isFunction ? builtin(instruction) : emit::ExpressionWriter::definition(id);
}

void ExpressionWriter::parts(const Type& type, std::span<const Scalar> scalars) {
  const bool isZero = emit::areAllEqual(scalars) && scalars[0].bits == 0;
  if (!isZero) emit::ExpressionWriter::parts(type, scalars);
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

void ExpressionWriter::builtin(const Instruction& instruction) {
  const Operands& operands = instruction.operands;
  switch (instruction.op) {
    case Op::FrexpFraction:
    case Op::FrexpExponent:
      call("frexp", operands);
      text_ += instruction.op == Op::FrexpFraction ? ".fract" : ".exp";
      return;
    case Op::AtomicCompareExchange: return call("atomicCompareExchangeWeak", operands);
    case Op::Mix:
      text_ += "mix(";
      for (const ValueId end : {operands[0], operands[1]}) {
        listItem(end, false);
        text_ += ", ";
      }
      narrowed(operands[2]);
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

void ExpressionWriter::listItem(ValueId id, bool isLast) {
  if (isLast) return argument(id);
  // In `f(a < b, c > d)`, WGSL would see the template list `<b, c>`.
  const Precedence own = precedence(id);
  const bool mayOpenList = own <= Precedence::LogicalAnd ||
                           (own == Precedence::Comparison && module_[id].op == Op::Less);
  mayOpenList ? operand(id, Precedence::Primary) : argument(id);
}

}  // namespace matiz::wgsl
