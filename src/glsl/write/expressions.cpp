#include "glsl/write/expressions.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "emit/numbers.hpp"
#include "ir/texture_call.hpp"

namespace matiz::glsl::writing {

using namespace ir;
using emit::Precedence;

bool ExpressionWriter::mixesShapes(Op op) const {
  const Precedence own = emit::precedenceOf(op);
  return op != Op::MatrixProduct && own < Precedence::Unary && own != Precedence::Comparison;
}

void ExpressionWriter::declarator(TypeId type, Precision precision, std::string_view name) {
  const std::string_view spelled = symbols_[type];
  const size_t bracket = std::min(spelled.find('['), spelled.size());
  // The struct around a row has the precision.
  if (names_.rowName(module_[type]).empty()) text_ += precisionPrefix(module_, type, precision);
  text_ += spelled.substr(0, bracket);
  text_ += ' ';
  text_ += name;
  text_ += spelled.substr(bracket);
}

const Instruction* ExpressionWriter::wholeComparison(const Instruction& instruction) const {
  if (instruction.op != Op::All && instruction.op != Op::Any) return nullptr;
  const Instruction& inner = module_[instruction.operands[0]];
  const bool fits = inner.op == (instruction.op == Op::All ? Op::Equal : Op::NotEqual);
  return fits && inlining_.isInline(instruction.operands[0]) ? &inner : nullptr;
}

Precedence ExpressionWriter::precedence(ValueId id) const {
  if (!inlining_.isInline(id)) return emit::ExpressionWriter::precedence(id);
  const Instruction& instruction = module_[id];
  if (inlining_[id].choice == emit::Choice::Select) return Precedence::Conditional;
  if (wholeComparison(instruction) != nullptr) return Precedence::Comparison;
  if (!functionName(module_, instruction).empty()) return Precedence::Primary;
  if (instruction.op == Op::Select) return Precedence::Conditional;
  if (instruction.type == kBool && instruction.op == Op::And) return Precedence::LogicalAnd;
  if (instruction.type == kBool && instruction.op == Op::Or) return Precedence::LogicalOr;
  return emit::ExpressionWriter::precedence(id);
}

void ExpressionWriter::definition(ValueId id) {
  const Instruction& instruction = module_[id];
  const Operands& operands = instruction.operands;
  if (const Instruction* whole = wholeComparison(instruction)) {
    return infix(whole->operands[0], info(whole->op).symbol, whole->operands[1],
                 Precedence::Comparison);
  }
  if (const std::string_view name = functionName(module_, instruction); !name.empty()) {
    return builtin(name, instruction);
  }
  switch (instruction.op) {
    case Op::Select: return conditional(operands[2], operands[1], operands[0]);
    case Op::If:
      if (inlining_[id].choice != emit::Choice::Select) break;
      return conditional(operands[0], module_.yieldOf(instruction.blocks[kThen]),
                         module_.yieldOf(instruction.blocks[kElse]));
    case Op::And:
      if (instruction.type != kBool) break;
      return infix(operands[0], "&&", operands[1], Precedence::LogicalAnd);
    case Op::Or:
      if (instruction.type != kBool) break;
      return infix(operands[0], "||", operands[1], Precedence::LogicalOr);
    case Op::Member:
      // The members of a block with no instance name are globals.
      if (module_[operands[0]].op != Op::Global || !symbols_[operands[0]].empty()) break;
      text_ += symbols_.memberNames(module_.valueTypeOf(operands[0]))[instruction.immediate];
      return;
    case Op::Index:
      emit::ExpressionWriter::definition(id);
      text_ += symbols_.afterIndex(module_[module_.valueTypeOf(operands[0])]);
      return;
    case Op::Construct:
      if (names_.rowName(module_[instruction.type]).empty()) break;
      return rows(instruction);
    default: break;
  }
  emit::ExpressionWriter::definition(id);
}

void ExpressionWriter::literal(ScalarKind kind, Scalar scalar) {
  if (kind == ScalarKind::Bool) {
    text_ += scalar.bits != 0 ? "true" : "false";
  } else if (!isFloat(kind)) {
    text_ += scalar.asInt() == INT32_MIN ? "(-2147483647 - 1)" : std::to_string(scalar.asInt());
    if (kind == ScalarKind::Uint) text_ += 'u';
  } else if (std::isnan(scalar.asFloat())) {
    text_ += "(0.0 / 0.0)";
  } else if (std::isinf(scalar.asFloat())) {
    text_ += scalar.asFloat() < 0 ? "(-1.0 / 0.0)" : "(1.0 / 0.0)";
  } else {
    emit::appendFloat(text_, static_cast<float>(scalar.asFloat()));
  }
}

void ExpressionWriter::parts(const Type& type, std::span<const Scalar> scalars) {
  const std::string_view row = names_.rowName(type);
  if (row.empty()) return emit::ExpressionWriter::parts(type, scalars);
  const size_t count = scalars.size() / type.count;
  for (size_t i = 0; i < type.count; ++i) {
    text_.append(i == 0 ? "" : ", ").append(row).push_back('(');
    constant(type.element, scalars.subspan(i * count, count));
    text_ += ')';
  }
}

void ExpressionWriter::rows(const Instruction& construct) {
  text_ += symbols_[construct.type];
  for (size_t i = 0; i < construct.operands.size(); ++i) {
    text_ += i == 0 ? "(" : ", ";
    call(names_.rowName(module_[construct.type]), std::span(construct.operands).subspan(i, 1));
  }
  text_ += ')';
}

void ExpressionWriter::conditional(ValueId condition, ValueId ifTrue, ValueId ifFalse) {
  operand(condition, Precedence::Conditional);
  text_ += " ? ";
  operand(ifTrue, Precedence::Conditional);
  text_ += " : ";
  value(ifFalse);
}

void ExpressionWriter::builtin(std::string_view name, const Instruction& instruction) {
  const Operands& operands = instruction.operands;
  if (instruction.op == Op::TextureSample) {
    const TextureCall given = TextureCall::of(instruction);
    if (!given.bias || !given.offset) return call(name, operands);
    return call(name, std::array{given.texture, given.coordinate, given.offset, given.bias});
  }
  const std::string_view pattern = info(instruction.op).operandPattern();
  bool takesScalars = pattern.find('t') != std::string_view::npos;
  for (size_t i = 0; takesScalars && i < pattern.size(); ++i) {
    takesScalars = pattern[i] != 't' || isSpread(operands[i]);
  }
  if (!takesScalars) return call(name, operands);
  text_ += name;
  for (size_t i = 0; i < operands.size(); ++i) {
    text_ += i == 0 ? "(" : ", ";
    pattern[i] == 't' ? narrowed(operands[i]) : value(operands[i]);
  }
  text_ += ')';
}

}  // namespace matiz::glsl::writing
