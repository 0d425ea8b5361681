#include <utility>

#include <fmt/core.h>

#include "wgsl/read/parser.hpp"

namespace matiz::wgsl::reading {

void Parser::statementAttributes() {
  for (const Attribute* attribute : attributes()) {
    if (attribute->name == "diagnostic") continue;
    throw error(attribute->range, fmt::format("'@{}' does not apply here", attribute->name));
  }
}

void Parser::openBlock() {
  statementAttributes();
  expect(TokenKind::LeftBrace, "'{'");
  openScope();
}

/// Up to the end of the block, or to the `continuing` or `break if` that may end it.
List<Statement> Parser::statements() {
  using enum TokenKind;
  Gatherer<Statement> list(*this);
  while (!at(RightBrace) && !at(End) && !at(Continuing) && !(at(Break) && peek(1).kind == If)) {
    if (!accept(Semicolon)) list.add(statement());
  }
  return list.finish();
}

List<Statement> Parser::block() {
  openBlock();
  const List<Statement> body = statements();
  if (at(TokenKind::Break)) throw error(peek().range, "'break if' can only end 'continuing'");
  if (at(TokenKind::Continuing)) throw error(peek().range, "'continuing' can only end a 'loop'");
  expect(TokenKind::RightBrace, "'}'");
  closeScope();
  return body;
}

Statement* Parser::statement() {
  using Kind = Statement::Kind;
  const Nested nested(*this);
  const bool hasAttributes = at(TokenKind::At);
  if (hasAttributes) statementAttributes();
  switch (peek().kind) {
    case TokenKind::LeftBrace:
      return make(Statement{.kind = Kind::Block, .range = peek().range, .body = block()});
    case TokenKind::If: return ifStatement();
    case TokenKind::Switch: return switchStatement();
    case TokenKind::For: return forStatement();
    case TokenKind::While: return whileStatement();
    case TokenKind::Loop: return loopStatement();
    default: break;
  }
  if (hasAttributes) throw expected("a block, a branch or a loop after an attribute");
  Statement* result = nullptr;
  switch (peek().kind) {
    case TokenKind::Break: result = jump(Kind::Break); break;
    case TokenKind::Continue: result = jump(Kind::Continue); break;
    case TokenKind::Return: result = jump(Kind::Return); break;
    case TokenKind::Discard: result = jump(Kind::Discard); break;
    case TokenKind::ConstAssert:
      result = make(
          Statement{.kind = Kind::Declaration, .range = peek().range, .declaration = assertion()});
      break;
    default: result = simpleStatement();
  }
  expect(TokenKind::Semicolon, "';'");
  return result;
}

/// What may start a `for`.
Statement* Parser::simpleStatement() {
  if (!at(TokenKind::Var) && !at(TokenKind::Let) && !at(TokenKind::Const)) return assignment();
  const Range start = peek().range;
  const Declaration* declaration = valueDeclaration({});
  declareLocal(declaration);
  return make(Statement{
      .kind = Statement::Kind::Declaration, .range = since(start), .declaration = declaration});
}

/// Or a call.
Statement* Parser::assignment() {
  using enum TokenKind;
  using Kind = Statement::Kind;
  Statement result{.kind = Kind::Assign, .range = peek().range};
  if (!at(Identifier) && !at(Underscore) && !at(Operator) && !at(LeftParenthesis)) {
    throw expected("a statement");
  }
  if (!accept(Underscore)) result.target = unary();
  const Token& symbol = peek();
  // `a--b` is a subtraction, so the lexer leaves `--` and `++` in halves.
  const bool isDoubled = at(Operator) && peek(1).kind == Operator && peek(1).op == symbol.op &&
                         peek(1).range.begin == symbol.range.end;
  result.op = symbol.op;
  if (accept(Assign)) {
    result.value = expression();
  } else if (result.target == nullptr) {
    throw expected("'='");
  } else if (accept(CompoundAssign)) {
    result.kind = Kind::CompoundAssign;
    result.value = expression();
  } else if (isDoubled && (symbol.op == ir::Op::Add || symbol.op == ir::Op::Subtract)) {
    result.kind = Kind::Increment;
    next_ += 2;
  } else if (result.target->kind == Expression::Kind::Call && !result.target->isParenthesized) {
    result.kind = Kind::Call;
    std::swap(result.value, result.target);
  } else if (at(Identifier)) {
    throw error(result.range, "a declaration is written 'var name: type' or 'let name = value'");
  } else {
    throw expected("'=' or another assignment");
  }
  result.range = since(result.range);
  return make(result);
}

Statement* Parser::jump(Statement::Kind kind) {
  const Range start = take().range;
  if (kind == Statement::Kind::Continue && !firstContinue_) firstContinue_ = start;
  const bool hasValue = kind == Statement::Kind::Return && !at(TokenKind::Semicolon);
  const Expression* value = hasValue ? expression() : nullptr;
  return make(Statement{.kind = kind, .range = since(start), .value = value});
}

Statement* Parser::ifStatement() {
  const Range start = take().range;
  Statement* result = make(Statement{.kind = Statement::Kind::If, .value = expression()});
  result->range = since(start);
  result->body = block();
  if (accept(TokenKind::Else)) {
    if (!at(TokenKind::If) && !at(TokenKind::LeftBrace) && !at(TokenKind::At)) {
      throw expected("'{' or 'if'");
    }
    result->next = statement();
  }
  return result;
}

Statement* Parser::switchStatement() {
  const Range start = take().range;
  Statement* result = make(Statement{.kind = Statement::Kind::Switch, .value = expression()});
  result->range = since(start);
  statementAttributes();
  expect(TokenKind::LeftBrace, "'{'");
  Gatherer<Statement> cases(*this);
  while (!accept(TokenKind::RightBrace)) cases.add(caseClause());
  result->body = cases.finish();
  return result;
}

Statement* Parser::caseClause() {
  using enum TokenKind;
  Statement* result = make(Statement{.kind = Statement::Kind::Case, .range = peek().range});
  result->isDefault = accept(Default);
  if (!result->isDefault) {
    expect(Case, "'case', 'default' or '}'");
    Gatherer<Expression> labels(*this);
    do {
      if (!result->isDefault && accept(Default)) {
        result->isDefault = true;
      } else {
        labels.add(expression());
      }
    } while (accept(Comma) && !at(Colon) && !at(LeftBrace) && !at(At));
    result->labels = labels.finish();
  }
  accept(Colon);
  result->body = block();
  return result;
}

Statement* Parser::forStatement() {
  using enum TokenKind;
  Statement* result = make(Statement{.kind = Statement::Kind::For, .range = take().range});
  expect(LeftParenthesis, "'('");
  openScope();
  if (!at(Semicolon)) result->initializer = simpleStatement();
  expect(Semicolon, "';'");
  if (!at(Semicolon)) result->value = expression();
  expect(Semicolon, "';'");
  if (!at(RightParenthesis)) result->next = assignment();
  expect(RightParenthesis, "')'");
  result->range = since(result->range);
  result->body = loopBody();
  closeScope();
  return result;
}

Statement* Parser::whileStatement() {
  const Range start = take().range;
  Statement* result = make(Statement{.kind = Statement::Kind::For, .value = expression()});
  result->range = since(start);
  result->body = loopBody();
  return result;
}

List<Statement> Parser::loopBody() {
  const Range outer = firstContinue_;
  const List<Statement> body = block();
  firstContinue_ = outer;
  return body;
}

Statement* Parser::loopStatement() {
  Statement* result = make(Statement{.kind = Statement::Kind::Loop, .range = take().range});
  const Range outer = std::exchange(firstContinue_, {});
  openBlock();
  result->body = statements();
  if (at(TokenKind::Break)) throw error(peek().range, "'break if' can only end 'continuing'");
  if (at(TokenKind::Continuing)) result->next = continuing();
  firstContinue_ = outer;
  expect(TokenKind::RightBrace, "'}'");
  closeScope();
  return result;
}

Statement* Parser::continuing() {
  Statement* result = make(Statement{.kind = Statement::Kind::Continuing, .range = take().range});
  skippable_.push_back(
      {(firstContinue_ ? firstContinue_ : result->range).begin, result->range.begin});
  openBlock();
  result->body = statements();
  if (accept(TokenKind::Break)) {
    take();
    result->value = expression();
    expect(TokenKind::Semicolon, "';'");
  }
  skippable_.pop_back();
  expect(TokenKind::RightBrace, "'}'");
  closeScope();
  return result;
}

}  // namespace matiz::wgsl::reading
