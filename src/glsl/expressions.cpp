#include "glsl/expressions.hpp"

#include "base/suggest.hpp"
#include "glsl/builtin_variables.hpp"
#include "glsl/calls.hpp"
#include "glsl/conversions.hpp"
#include "glsl/literals.hpp"
#include "glsl/operators.hpp"
#include "glsl/type_syntax.hpp"

namespace matiz::glsl {
namespace {

using enum TokenKind;

/// The operator in `+=` and the like, or End.
TokenKind compoundOperator(TokenKind kind) {
  switch (kind) {
    case PlusEqual: return Plus;
    case MinusEqual: return Minus;
    case StarEqual: return Star;
    case SlashEqual: return Slash;
    case PercentEqual: return Percent;
    case AmpEqual: return Amp;
    case PipeEqual: return Pipe;
    case CaretEqual: return Caret;
    case ShiftLeftEqual: return ShiftLeft;
    case ShiftRightEqual: return ShiftRight;
    default: return End;
  }
}

Error unknownName(const Context& context, const Token& name) {
  context.refuseUnsupported(name);
  std::vector<std::string_view> names = builtinVariableNames(context);
  for (const Symbol* symbol : context.scopes.visible()) {
    if (symbol->kind == Symbol::Kind::Variable) names.push_back(symbol->name);
  }
  return context.error(name.span, "'{}' is not declared{}", name.text,
                       didYouMean(name.text, names));
}

Symbol* parseInterfaceMember(Context& context, const Token& instance) {
  context.cursor.expect(Dot, "'.' and a member of the block");
  const Token& name = context.cursor.expectName("a member's name");
  Symbol* member = context.scopes.find(fmt::format("{}.{}", instance.text, name.text));
  if (member == nullptr) {
    throw context.error(name.span, "'{}' has no member '{}'", instance.text, name.text);
  }
  return member;
}

Operand parseName(Context& context) {
  const Token& name = context.cursor.next();
  Symbol* symbol = context.scopes.find(name.text);
  if (symbol == nullptr) {
    if (const std::optional<Operand> builtin = parseBuiltinVariable(context, name)) return *builtin;
    throw unknownName(context, name);
  }
  if (symbol->kind == Symbol::Kind::Interface) symbol = parseInterfaceMember(context, name);
  if (symbol->kind != Symbol::Kind::Variable) {
    throw context.error(name.span, "'{}' is not a variable", name.text);
  }
  return operandOf(context, *symbol, context.cursor.since(name.span));
}

Operand parsePrimary(Context& context) {
  Cursor& cursor = context.cursor;
  const Token& first = cursor.peek();
  if (cursor.at(Number)) return readNumber(context, cursor.next());
  if (cursor.accept(LeftParen)) {
    Operand inner = parseExpression(context);
    cursor.expect(RightParen, "')'");
    inner.span = cursor.since(first.span);
    return inner;
  }
  if (atType(context)) return parseConstructor(context);
  if (cursor.atName()) return cursor.at(LeftParen, 1) ? parseCall(context) : parseName(context);
  if (!cursor.accept(Keyword::True) && !cursor.accept(Keyword::False)) {
    throw cursor.unexpected("an expression");
  }
  return {ir::kBool, context.at(first.span).boolean(first.text == "true"), first.span, true};
}

/// `++` or `--`, before or after `target`.
Operand increment(Context& context, const Token& symbol, const Operand& target, bool isPrefix) {
  markWritten(context, target);
  const ir::Type& type = context.module[target.type];
  if (type.width == 0 || type.scalar == ScalarKind::Bool) {
    throw context.error(symbol.span, "'{}' does not take '{}'", symbol.text,
                        context.nameOf(target.type));
  }
  const Span span = isPrefix ? join(symbol.span, target.span) : join(target.span, symbol.span);
  Operand before = load(context, target);
  before.span = span;
  const TypeId scalar = ir::scalarType(type.scalar);
  const Operand one{scalar, context.at(span).number(scalar, 1), span};
  const Operand after =
      applyBinary(context, symbol.kind == PlusPlus ? Plus : Minus, symbol, before, one);
  store(context, target, after.value, span);
  return {target.type, isPrefix ? after.value : before.value, span};
}

Operand parseField(Context& context, const Operand& base) {
  Cursor& cursor = context.cursor;
  const Token& name = cursor.expectName("a member's name");
  if (name.text != "length" || !cursor.accept(LeftParen)) return fieldOf(context, base, name);

  cursor.expect(RightParen, "')'");
  context.requireEs300(name.span, "'length()'");
  const ir::Type& type = context.module[base.type];
  if (type.kind != TypeKind::Array && !(context.features.es310 && type.count != 0)) {
    throw context.error(name.span, "only an array has 'length()', not '{}'",
                        context.nameOf(base.type));
  }
  const Span span = cursor.since(base.span);
  if (type.count == 0) {
    const ValueId length = context.at(span).op(Op::ArrayLength, {base.value});
    return {ir::kInt, context.at(span).convert(ScalarKind::Int, length), span};
  }
  return {ir::kInt, context.at(span).number(ir::kInt, type.count), span, true};
}

Operand parsePostfix(Context& context) {
  Cursor& cursor = context.cursor;
  Operand operand = parsePrimary(context);
  while (true) {
    if (cursor.accept(Dot)) {
      operand = parseField(context, operand);
    } else if (cursor.accept(LeftBracket)) {
      const Operand index = load(context, parseExpression(context));
      cursor.expect(RightBracket, "']'");
      operand = elementOf(context, operand, index, cursor.since(operand.span));
    } else if (cursor.at(PlusPlus) || cursor.at(MinusMinus)) {
      operand = increment(context, cursor.next(), operand, false);
    } else {
      return operand;
    }
  }
}

Operand parseUnary(Context& context) {
  const TokenKind kind = context.cursor.peek().kind;
  const bool isIncrement = kind == PlusPlus || kind == MinusMinus;
  if (!isIncrement && kind != Plus && kind != Minus && kind != Bang && kind != Tilde) {
    return parsePostfix(context);
  }
  const Nested nested(context);
  const Token& symbol = context.cursor.next();
  const Operand operand = parseUnary(context);
  return isIncrement ? increment(context, symbol, operand, true)
                     : applyUnary(context, symbol, load(context, operand));
}

/// Appends an If that gives `whenTrue` or `whenFalse`, each computed in its block.
ValueId choose(Context& context, const Span& span, ValueId condition, BlockId thenBlock,
               ValueId whenTrue, BlockId elseBlock, ValueId whenFalse) {
  ir::Builder(context.module, thenBlock, span).jump(Op::Yield, whenTrue);
  ir::Builder(context.module, elseBlock, span).jump(Op::Yield, whenFalse);
  return context.at(span).append({.op = Op::If,
                                  .type = context.module[whenTrue].type,
                                  .operands = {condition},
                                  .blocks = {thenBlock, elseBlock}});
}

Operand parseBinary(Context& context, int lowest);

Operand parseShortCircuit(Context& context, const Token& symbol, const Operand& left) {
  const Nested nested(context);
  const bool isAnd = symbol.kind == AmpAmp;
  const std::string_view role = isAnd ? "an operand of '&&'" : "an operand of '||'";
  requireType(context, left, ir::kBool, role);
  const BlockId rest = context.newBlock();
  const Operand right = context.inBlock(
      rest, [&] { return load(context, parseBinary(context, precedenceOf(symbol.kind) + 1)); });
  requireType(context, right, ir::kBool, role);

  const Span span = join(left.span, right.span);
  const ValueId decided = context.at(span).boolean(!isAnd);
  const BlockId empty = context.newBlock();
  const ValueId value = isAnd
                            ? choose(context, span, left.value, rest, right.value, empty, decided)
                            : choose(context, span, left.value, empty, decided, rest, right.value);
  return {ir::kBool, value, span, left.isConstant && right.isConstant};
}

Operand parseBinary(Context& context, int lowest) {
  Operand left = parseUnary(context);
  while (precedenceOf(context.cursor.peek().kind) >= lowest) {
    const Token& symbol = context.cursor.next();
    left = load(context, left);
    if (symbol.kind == AmpAmp || symbol.kind == PipePipe) {
      left = parseShortCircuit(context, symbol, left);
    } else {
      const Operand right = load(context, parseBinary(context, precedenceOf(symbol.kind) + 1));
      left = applyBinary(context, symbol.kind, symbol, left, right);
    }
  }
  return left;
}

/// What follows the `?`.
Operand parseChoice(Context& context, const Operand& condition) {
  requireType(context, condition, ir::kBool, "a condition");
  const BlockId thenBlock = context.newBlock();
  const BlockId elseBlock = context.newBlock();
  Operand first =
      context.inBlock(thenBlock, [&] { return load(context, parseExpression(context)); });
  const Token& colon = context.cursor.expect(Colon, "':'");
  Operand second =
      context.inBlock(elseBlock, [&] { return load(context, parseAssignment(context)); });
  const auto matchKinds = [&](BlockId arm, Operand& value, TypeId other) {
    value =
        context.inBlock(arm, [&] { return promote(context, value, context.module[other].scalar); });
  };
  matchKinds(thenBlock, first, second.type);
  matchKinds(elseBlock, second, first.type);
  if (first.type != second.type) {
    throw context.error(colon.span, "the two sides of ':' are '{}' and '{}'{}{}",
                        context.nameOf(first.type), context.nameOf(second.type),
                        conversionHint(context, first, second.type),
                        conversionHint(context, second, first.type));
  }
  const Span span = join(condition.span, second.span);
  if (first.type == ir::kVoid) {
    // Only an If with a result may stand wherever an expression can.
    first.value = second.value = context.at(span).boolean(false);
  } else {
    requireFirstClass(context, first, "chosen with '?:'");
  }
  return {first.type,
          choose(context, span, condition.value, thenBlock, first.value, elseBlock, second.value),
          span, condition.isConstant && first.isConstant && second.isConstant};
}

Operand parseAssignedValue(Context& context, const Token& symbol, const Operand& target) {
  markWritten(context, target);
  requireFirstClass(context, target, "assigned");
  Operand value;
  if (symbol.kind == Equal) {
    value = load(context, parseAssignment(context));
  } else {
    // Drivers read the target after the right side has run, which may have changed it.
    const Operand right = load(context, parseAssignment(context));
    const Operand before = load(context, target);
    value = applyBinary(context, compoundOperator(symbol.kind), symbol, before, right);
  }
  value = coerce(context, value, target.type, "the assigned value");
  const Span span = join(target.span, value.span);
  store(context, target, value.value, span);
  return {target.type, value.value, span};
}

}  // namespace

Operand parseAssignment(Context& context) {
  const Nested nested(context);
  Cursor& cursor = context.cursor;
  const Operand left = parseBinary(context, 1);
  if (cursor.accept(Question)) return parseChoice(context, load(context, left));
  if (!cursor.at(Equal) && compoundOperator(cursor.peek().kind) == End) return left;
  return parseAssignedValue(context, cursor.next(), left);
}

Operand parseExpression(Context& context) {
  Operand result = parseAssignment(context);
  while (context.cursor.accept(Comma)) {
    const Operand first = result;
    result = load(context, parseAssignment(context));
    result.span = join(first.span, result.span);
    result.isConstant = context.features.es100 && first.isConstant && result.isConstant;
  }
  return result;
}

int64_t parseConstantInteger(Context& context, std::string_view what) {
  const Operand value =
      context.inBlock(context.newBlock(), [&] { return parseAssignment(context); });
  return constantInteger(context, value, what);
}

}  // namespace matiz::glsl
