#include "glsl/declarations.hpp"

#include <algorithm>

#include "glsl/bindings.hpp"
#include "glsl/blocks.hpp"
#include "glsl/constructors.hpp"
#include "glsl/expressions.hpp"
#include "glsl/functions.hpp"
#include "glsl/stage_interface.hpp"
#include "glsl/type_syntax.hpp"
#include "glsl/uniforms.hpp"

namespace matiz::glsl {
namespace {

/// Reads `= value` if it is there, which may give an array its size.
std::optional<Operand> parseInitialiser(Context& context, Declarator& declarator, bool isConst) {
  if (context.types.facts(declarator.type).resources != 0) {
    throw context.error(declarator.span, "a sampler can only be a uniform or a parameter");
  }
  if (!context.cursor.accept(TokenKind::Equal)) {
    if (isConst) throw context.error(declarator.span, "a const needs a value");
    requireSized(context, declarator);
    return {};
  }
  const Operand value = parseInitialValue(context, declarator.type, "the initial value");
  declarator.type = value.type;
  requireFirstClass(context, value, "assigned");
  const bool mayWait = context.features.desktop && context.function != nullptr;
  if (isConst && !value.isConstant && !mayWait) {
    throw context.error(value.span, "the value of const '{}' must be a constant expression",
                        declarator.name);
  }
  return value;
}

Symbol& bind(Context& context, const Declarator& declarator, ValueId value, bool isConst) {
  context.module[value].precision = declarator.precision;
  return context.declare({.name = declarator.name,
                          .span = declarator.span,
                          .type = declarator.type,
                          .value = value,
                          .isPlace = !isConst,
                          .isConstant = isConst,
                          .whyReadOnly = isConst ? "const" : ""});
}

void declareLocal(Context& context, Declarator declarator, bool isConst) {
  const std::optional<Operand> initial = parseInitialiser(context, declarator, isConst);
  const ir::Builder builder = context.at(context.cursor.since(declarator.span));
  std::string name(declarator.name);
  const ValueId value = initial ? initial->value : ValueId{};
  const bool isConstant = isConst && initial->isConstant;
  Symbol& symbol = bind(context, declarator,
                        isConstant ? builder.let(std::move(name), value)
                                   : builder.variable(std::move(name), declarator.type, value),
                        isConstant);
  if (isConst) symbol.whyReadOnly = "const";
}

/// Puts a constant expression, whose instructions are in `computation`, in the root block.
ValueId moveToRoot(Context& context, BlockId computation, const Operand& value) {
  const auto isBranch = [&](ValueId id) { return context.module[id].op == Op::If; };
  if (std::ranges::any_of(context.module[computation].instructions, isBranch)) {
    // WGSL has no way to write a branch outside a function.
    return context.module.constant(constantOf(context, value, "this value"), value.span);
  }
  context.splice(computation, context.module.root);
  return value.value;
}

void declareGlobal(Context& context, Declarator declarator, bool isConst) {
  const BlockId computation = context.newBlock();
  const std::optional<Operand> initial =
      context.inBlock(computation, [&] { return parseInitialiser(context, declarator, isConst); });
  const Span span = context.cursor.since(declarator.span);
  const bool isConstant = initial && initial->isConstant;
  const ValueId constant = isConstant ? moveToRoot(context, computation, *initial) : ValueId{};
  if (isConst) {
    bind(context, declarator, context.at(span).let(std::string(declarator.name), constant), true);
    return;
  }
  const ir::GlobalId global = context.module.addGlobal(std::string(declarator.name),
                                                       {.type = declarator.type}, constant, span);
  bind(context, declarator, context.module[global].value, false);
  if (!initial || isConstant) return;
  if (!context.features.runTimeInitialisers) {
    throw context.error(initial->span, "a global must start from a constant expression");
  }
  context.splice(computation, context.prologue);
  ir::Builder(context.module, context.prologue, span).store(global, initial->value);
}

void declareLooseUniform(Context& context, const Qualifiers& qualifiers, Declarator declarator) {
  allowOnly(context, qualifiers,
            {Keyword::Uniform, context.features.es310 ? Keyword::Layout : Keyword::None},
            "a uniform outside a block");
  checkLayout(context, qualifiers, false);
  ValueId initial;
  if (context.cursor.at(TokenKind::Equal)) {
    const Operand value = *context.inBlock(
        context.newBlock(), [&] { return parseInitialiser(context, declarator, false); });
    initial = context.module.constant(constantOf(context, value, "a uniform's initial value"),
                                      value.span);
  }
  requireSized(context, declarator);
  const Symbol& symbol = declareUniform(context, declarator);
  if (initial) context.module[symbol.value].operands = {initial};
  requestBindings(context, qualifiers, *symbol.firstResource,
                  context.types.facts(symbol.type).resources);
}

void declareGlobalOrInterface(Context& context, const Qualifiers& qualifiers,
                              const Declarator& declarator) {
  const Keyword storage = qualifiers.storage;
  if (storage == Keyword::None) {
    // A specialisation constant keeps its default.
    allowOnly(context, qualifiers,
              {Keyword::Const, qualifiers.constantId ? Keyword::Layout : Keyword::None},
              "a global variable");
    declareGlobal(context, declarator, qualifiers.has(Keyword::Const));
    return;
  }
  if (context.cursor.at(TokenKind::Equal) &&
      !(storage == Keyword::Uniform && context.features.desktop)) {
    throw context.error(context.cursor.peek().span,
                        "a uniform, input or output cannot have an initial value");
  }
  if (storage == Keyword::Uniform) {
    declareLooseUniform(context, qualifiers, declarator);
  } else {
    requireSized(context, declarator);
    declareStageVariable(context, qualifiers, declarator);
  }
}

/// Reads what follows the type: any number of declarators, then the semicolon.
template <class Declare>
void parseDeclarators(Context& context, const Qualifiers& qualifiers, TypeId type,
                      const Declare& declare) {
  Cursor& cursor = context.cursor;
  if (cursor.at(TokenKind::Semicolon)) {
    requireSized(context, {.span = cursor.next().span, .type = type});
    return;
  }
  do {
    declare(parseDeclarator(context, qualifiers, type));
  } while (cursor.accept(TokenKind::Comma));
  cursor.expect(TokenKind::Semicolon, "';'");
}

bool atFunction(const Cursor& cursor) {
  return cursor.at(TokenKind::Word) && cursor.at(TokenKind::LeftParen, 1);
}

}  // namespace

void parseGlobalDeclaration(Context& context) {
  Cursor& cursor = context.cursor;
  if (cursor.accept(TokenKind::Semicolon)) return;
  if (cursor.accept(Keyword::Precision)) {
    parseDefaultPrecision(context);
    return;
  }
  const Qualifiers qualifiers = parseQualifiers(context);
  const bool isResource =
      qualifiers.storage == Keyword::Uniform || qualifiers.storage == Keyword::Buffer;
  const bool isInterface = context.features.es310 && (qualifiers.storage == Keyword::In ||
                                                      qualifiers.storage == Keyword::Out);
  if (isResource && qualifiers.has(Keyword::Layout) && cursor.accept(TokenKind::Semicolon)) {
    setDefaultLayout(context, qualifiers);
  } else if (cursor.atName() && cursor.at(TokenKind::LeftBrace, 1) && !qualifiers.written.empty()) {
    (isInterface ? parseInterfaceBlock : parseBufferBlock)(context, qualifiers);
  } else if (isInterface && cursor.peek(1).text.starts_with("gl_")) {
    parseRedeclaration(context, qualifiers);
  } else if (qualifiers.written.size() == 1 && qualifiers.has(Keyword::Invariant) &&
             !atType(context)) {
    parseInvariantNames(context);
  } else if (const TypeId type = parseType(context); atFunction(cursor)) {
    parseFunction(context, qualifiers, type);
  } else {
    parseDeclarators(context, qualifiers, type, [&](const Declarator& declarator) {
      declareGlobalOrInterface(context, qualifiers, declarator);
    });
  }
}

bool atDeclaration(const Context& context) {
  const Cursor& cursor = context.cursor;
  if (isQualifier(cursor.keyword()) || cursor.at(Keyword::Precision)) return true;
  // Two names in a row can only be a declaration, if perhaps of a misspelt type.
  if (cursor.atName() && cursor.atName(1)) return true;
  if (!atType(context)) return false;
  size_t ahead = 1;
  for (int open = 0; open > 0 || cursor.at(TokenKind::LeftBracket, ahead); ++ahead) {
    if (cursor.at(TokenKind::End, ahead)) break;
    if (cursor.at(TokenKind::LeftBracket, ahead)) ++open;
    if (cursor.at(TokenKind::RightBracket, ahead)) --open;
  }
  return !cursor.at(TokenKind::LeftParen, ahead);
}

void parseLocalDeclaration(Context& context) {
  if (context.cursor.accept(Keyword::Precision)) {
    parseDefaultPrecision(context);
    return;
  }
  const Qualifiers qualifiers = parseQualifiers(context);
  allowOnly(context, qualifiers, {Keyword::Const}, "a local variable");
  const TypeId type = parseType(context);
  if (atFunction(context.cursor)) {
    throw context.error(context.cursor.peek().span,
                        "a function cannot be declared inside another; is a '}}' missing above?");
  }
  parseDeclarators(context, qualifiers, type, [&](const Declarator& declarator) {
    declareLocal(context, declarator, qualifiers.has(Keyword::Const));
  });
}

Operand parseConditionDeclaration(Context& context, BlockId setup) {
  const Qualifiers qualifiers = parseQualifiers(context);
  allowOnly(context, qualifiers, {}, "a condition's variable");
  Declarator declarator = parseDeclarator(context, qualifiers, parseType(context));
  const std::optional<Operand> value = parseInitialiser(context, declarator, false);
  if (!value) throw context.cursor.unexpected("'='");
  const Span span = context.cursor.since(declarator.span);
  const ValueId variable = ir::Builder(context.module, setup, span)
                               .variable(std::string(declarator.name), declarator.type);
  bind(context, declarator, variable, false);
  context.at(span).store(variable, value->value);
  return *value;
}

}  // namespace matiz::glsl
