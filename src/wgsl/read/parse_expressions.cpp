#include <fmt/core.h>

#include "base/limits.hpp"
#include "wgsl/read/parser.hpp"

namespace matiz::wgsl::reading {
namespace {

using ir::Op;

/// Of the tree of one expression, in which each operator of a chain is a level. Tint's is the same.
constexpr uint32_t kMaxHeight = 2 * limits::kNesting;

enum Level : uint8_t { kNoOperator, kLogical, kBitwise, kComparison, kShift, kSum, kProduct };

Level levelOf(Op op, bool isLogical) {
  switch (op) {
    case Op::And:
    case Op::Or:
    case Op::Xor: return isLogical ? kLogical : kBitwise;
    case Op::ShiftLeft:
    case Op::ShiftRight: return kShift;
    case Op::Add:
    case Op::Subtract: return kSum;
    case Op::Multiply:
    case Op::Divide:
    case Op::Remainder: return kProduct;
    case Op::Not:
    case Op::Complement: return kNoOperator;
    default: return kComparison;
  }
}

Level levelOf(const Token& token) {
  const bool isLogical = token.kind == TokenKind::LogicalOperator;
  return isLogical || token.kind == TokenKind::Operator ? levelOf(token.op, isLogical)
                                                        : kNoOperator;
}

/// WGSL gives many pairs of operators no order, and asks for parentheses instead.
bool mayStandBare(const Expression& operand, const Token& parent) {
  const bool isLogical = operand.kind == Expression::Kind::Logical;
  if (operand.isParenthesized || (operand.kind != Expression::Kind::Binary && !isLogical)) {
    return true;
  }
  const Level inner = levelOf(operand.op, isLogical);
  const bool isSame = inner == levelOf(parent) && operand.op == parent.op;
  switch (levelOf(parent)) {
    case kLogical: return isSame || inner > kBitwise;
    case kBitwise: return isSame;
    case kComparison: return inner > kComparison;
    case kShift: return false;
    default: return true;
  }
}

}  // namespace

Expression* Parser::binary(int loosest) {
  Expression* left = unary();
  for (Level level = levelOf(peek()); level > loosest; level = levelOf(peek())) {
    const Token& symbol = take();
    const Expression* right = binary(level);
    for (const Expression* operand : {static_cast<const Expression*>(left), right}) {
      if (mayStandBare(*operand, symbol)) continue;
      throw error(operand->range, fmt::format("this needs parentheses to be an operand of '{}'",
                                              sources_.text(symbol.range)));
    }
    left = node({.kind = level == kLogical ? Expression::Kind::Logical : Expression::Kind::Binary,
                 .op = symbol.op,
                 .range = since(left->range),
                 .left = left,
                 .right = right});
  }
  return left;
}

Expression* Parser::unary() {
  using Kind = Expression::Kind;
  const Nested nested(*this);
  if (at(TokenKind::Operator)) {
    Expression prefixed{.kind = Kind::Unary, .op = peek().op};
    switch (prefixed.op) {
      case Op::Subtract: prefixed.op = Op::Negate; break;
      case Op::And: prefixed.kind = Kind::AddressOf; break;
      case Op::Multiply: prefixed.kind = Kind::Dereference; break;
      case Op::Not:
      case Op::Complement: break;
      default: throw expected("an expression");
    }
    const Range start = take().range;
    prefixed.left = unary();
    prefixed.range = since(start);
    return node(prefixed);
  }
  for (Expression* base = primary();;) {
    if (accept(TokenKind::Dot)) {
      const Name* name = expect(TokenKind::Identifier, "a member or a swizzle").name;
      base = node({.kind = Kind::Member, .range = since(base->range), .name = name, .left = base});
    } else if (accept(TokenKind::LeftBracket)) {
      const Expression* index = expression();
      expect(TokenKind::RightBracket, "']'");
      base = node({.kind = Kind::Index, .range = since(base->range), .left = base, .right = index});
    } else {
      return base;
    }
  }
}

Expression* Parser::primary() {
  using Kind = Expression::Kind;
  const Range start = peek().range;
  if (accept(TokenKind::Number))
    return node({.kind = Kind::Number, .range = start, .digits = start});
  if (accept(TokenKind::True)) return node({.kind = Kind::True, .range = start});
  if (accept(TokenKind::False)) return node({.kind = Kind::False, .range = start});
  if (accept(TokenKind::LeftParenthesis)) {
    Expression* inner = expression();
    expect(TokenKind::RightParenthesis, "')'");
    inner->isParenthesized = true;
    inner->range = since(start);
    return inner;
  }
  Expression* name = identifier("an expression");
  if (!accept(TokenKind::LeftParenthesis)) return name;
  const List<Expression> arguments = expressionsUpTo(TokenKind::RightParenthesis, "',' or ')'");
  return node({.kind = Kind::Call, .range = since(start), .left = name, .arguments = arguments});
}

Expression* Parser::identifier(std::string_view what) {
  const Token& word = expect(TokenKind::Identifier, what);
  List<Expression> arguments;
  if (accept(TokenKind::TemplateStart)) {
    if (at(TokenKind::TemplateEnd)) throw expected("a template argument");
    arguments = expressionsUpTo(TokenKind::TemplateEnd, "',' or '>'");
  }
  Expression* result = node({.kind = Expression::Kind::Identifier,
                             .range = since(word.range),
                             .name = word.name,
                             .local = word.name->local,
                             .arguments = arguments});
  if (result->local == nullptr) {
    mentions_.push_back(result);
    return result;
  }
  const uint32_t declared = result->local->range.begin;
  for (const Range skipped : skippable_) {
    if (declared < skipped.begin || declared >= skipped.end) continue;
    throw error(word.range, fmt::format("a 'continue' skips the declaration of '{}'; declare it "
                                        "earlier in the loop",
                                        word.name->text));
  }
  return result;
}

List<Expression> Parser::expressionsUpTo(TokenKind closer, std::string_view what) {
  Gatherer<Expression> list(*this);
  while (!at(closer)) {
    list.add(expression());
    if (!accept(TokenKind::Comma)) break;
  }
  expect(closer, what);
  return list.finish();
}

Expression* Parser::node(Expression expression) {
  const auto standOn = [&](const Expression* part) {
    if (part != nullptr && part->height >= expression.height) expression.height = part->height + 1;
  };
  standOn(expression.left);
  standOn(expression.right);
  for (const Expression* argument : expression.arguments) standOn(argument);
  if (expression.height > kMaxHeight) {
    throw error(
        expression.range,
        fmt::format("this chains more than {} operations; split it with 'let'", kMaxHeight));
  }
  return make(expression);
}

}  // namespace matiz::wgsl::reading
