#include "glsl/statements.hpp"

#include "glsl/conversions.hpp"
#include "glsl/declarations.hpp"
#include "glsl/expressions.hpp"
#include "glsl/switch_statement.hpp"

namespace matiz::glsl {
namespace {

using enum TokenKind;

ValueId checkedCondition(Context& context, const Operand& operand) {
  requireType(context, operand, ir::kBool, "a condition");
  return load(context, operand).value;
}

ValueId parseConditionInParens(Context& context) {
  context.cursor.expect(LeftParen, "'('");
  const ValueId condition = checkedCondition(context, parseExpression(context));
  context.cursor.expect(RightParen, "')'");
  return condition;
}

/// A statement whose braces, if it has any, open no scope of their own.
void parseBody(Context& context, BlockId block) {
  const Nested nested(context);
  context.inBlock(block, [&] {
    if (context.cursor.at(LeftBrace)) {
      parseBraces(context);
    } else {
      parseStatement(context);
    }
  });
}

void parseScopedBody(Context& context, BlockId block) {
  context.scopes.push();
  parseBody(context, block);
  context.scopes.pop();
}

void parseIf(Context& context, const Span& start) {
  const ValueId condition = parseConditionInParens(context);
  const ValueId branch = context.at(context.cursor.since(start)).branch(condition);
  parseScopedBody(context, context.module[branch].blocks[ir::kThen]);
  if (context.cursor.accept(Keyword::Else)) {
    parseScopedBody(context, context.module[branch].blocks[ir::kElse]);
  }
}

void parseSimpleStatement(Context& context) {
  if (atDeclaration(context)) {
    parseLocalDeclaration(context);
  } else if (!context.cursor.accept(Semicolon)) {
    parseExpression(context);
    context.cursor.expect(Semicolon, "';'");
  }
}

void parseLoopTest(Context& context, const ir::Instruction& loop) {
  context.inBlock(loop.blocks[ir::kTest], [&] {
    const Operand test = atDeclaration(context)
                             ? parseConditionDeclaration(context, loop.blocks[ir::kSetup])
                             : parseExpression(context);
    const ValueId condition = checkedCondition(context, test);
    context.at(test.span).jump(Op::Yield, condition);
  });
}

/// `for` or `while`.
void parseLoop(Context& context, const Span& start, bool isFor) {
  Cursor& cursor = context.cursor;
  ir::Instruction& loop = context.module[context.at(start).loop()];
  context.scopes.push();
  cursor.expect(LeftParen, "'('");
  if (isFor) {
    context.inBlock(loop.blocks[ir::kSetup], [&] { parseSimpleStatement(context); });
    if (!cursor.at(Semicolon)) parseLoopTest(context, loop);
    cursor.expect(Semicolon, "';'");
    if (!cursor.at(RightParen)) {
      context.inBlock(loop.blocks[ir::kStep], [&] { parseExpression(context); });
    }
  } else {
    parseLoopTest(context, loop);
  }
  cursor.expect(RightParen, "')'");
  loop.span = cursor.since(start);

  ++context.openLoops;
  // By the specification the body shares the header's scope, but drivers differ.
  if (context.features.isStrict) {
    parseBody(context, loop.blocks[ir::kBody]);
  } else {
    parseScopedBody(context, loop.blocks[ir::kBody]);
  }
  --context.openLoops;
  context.scopes.pop();
}

void parseDoWhile(Context& context, const Span& start) {
  Cursor& cursor = context.cursor;
  const ir::Instruction& loop = context.module[context.at(start).loop()];
  ++context.openLoops;
  parseScopedBody(context, loop.blocks[ir::kBody]);
  --context.openLoops;
  const Span tail = cursor.peek().span;
  if (!cursor.accept(Keyword::While)) throw cursor.unexpected("'while'");
  context.inBlock(loop.blocks[ir::kStep], [&] {
    const ValueId condition = parseConditionInParens(context);
    context.at(cursor.since(tail)).jump(Op::Yield, condition);
  });
  cursor.expect(Semicolon, "';'");
}

void parseReturn(Context& context, const Span& start) {
  const Declarator& result = context.function->result;
  ValueId value;
  if (!context.cursor.at(Semicolon)) {
    const Operand operand = load(context, parseExpression(context));
    if (result.type == ir::kVoid) {
      throw context.error(operand.span, "'{}' is void, and returns no value", result.name);
    }
    value = coerce(context, operand, result.type, "the returned value").value;
  } else if (result.type != ir::kVoid) {
    throw context.error(start, "'{}' must return '{}'", result.name, context.nameOf(result.type));
  }
  context.at(context.cursor.since(start)).jump(Op::Return, value);
  context.cursor.expect(Semicolon, "';'");
}

/// `break`, `continue` or `discard`.
void parseJump(Context& context, Op op, bool isAllowed, std::string_view where) {
  const Token& word = context.cursor.next();
  if (!isAllowed) throw context.error(word.span, "'{}' is only allowed in {}", word.text, where);
  context.at(word.span).jump(op);
  context.cursor.expect(Semicolon, "';'");
}

void parseReachableStatement(Context& context) {
  Cursor& cursor = context.cursor;
  switch (cursor.keyword()) {
    case Keyword::If: parseIf(context, cursor.next().span); return;
    case Keyword::For: parseLoop(context, cursor.next().span, true); return;
    case Keyword::While: parseLoop(context, cursor.next().span, false); return;
    case Keyword::Do: parseDoWhile(context, cursor.next().span); return;
    case Keyword::Switch: parseSwitch(context); return;
    case Keyword::Return: parseReturn(context, cursor.next().span); return;
    case Keyword::Break:
      parseJump(context, Op::Break, context.openLoops + context.openSwitches > 0,
                "a loop or a switch");
      return;
    case Keyword::Continue:
      parseJump(context, Op::Continue, context.openLoops > 0, "a loop");
      return;
    case Keyword::Discard:
      parseJump(context, Op::Discard, context.isFragment(), "a fragment shader");
      return;
    case Keyword::Case:
    case Keyword::Default:
      throw context.error(cursor.peek().span, "a label must stand directly inside a switch");
    default: break;
  }
  if (cursor.at(LeftBrace)) {
    parseScopedBody(context, context.block);
  } else {
    parseSimpleStatement(context);
  }
}

}  // namespace

void parseStatement(Context& context) {
  const BlockId target = context.at({}).isTerminated() ? context.newBlock() : context.block;
  context.inBlock(target, [&] { parseReachableStatement(context); });
}

Span parseBraces(Context& context) {
  Cursor& cursor = context.cursor;
  const Token& open = cursor.expect(LeftBrace, "'{'");
  while (!cursor.at(RightBrace)) {
    if (cursor.at(End)) throw context.error(open.span, "this '{{' is never closed");
    parseStatement(context);
  }
  return cursor.next().span;
}

}  // namespace matiz::glsl
