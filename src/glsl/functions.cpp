#include "glsl/functions.hpp"

#include <algorithm>
#include <span>

#include "base/limits.hpp"
#include "base/small_vector.hpp"
#include "glsl/builtin_functions.hpp"
#include "glsl/statements.hpp"
#include "glsl/type_syntax.hpp"
#include "glsl/uniforms.hpp"

namespace matiz::glsl {
namespace {

Parameter parseParameter(Context& context) {
  Cursor& cursor = context.cursor;
  const Span start = cursor.peek().span;
  const Qualifiers qualifiers = parseQualifiers(context);
  allowOnly(context, qualifiers, {Keyword::Const, Keyword::In, Keyword::Out, Keyword::InOut},
            "a parameter");
  const TypeId type = parseType(context);
  if (type == ir::kVoid) throw context.error(start, "a parameter cannot be void");

  Parameter parameter{cursor.at(TokenKind::Word)
                          ? parseDeclarator(context, qualifiers, type)
                          : Declarator{"", cursor.since(start), type,
                                       resolvePrecision(context, qualifiers, type, start)}};
  requireSized(context, parameter);
  parameter.isConst = qualifiers.has(Keyword::Const);
  if (qualifiers.storage == Keyword::Out) parameter.direction = Direction::Out;
  if (qualifiers.storage == Keyword::InOut) parameter.direction = Direction::InOut;
  if (parameter.direction != Direction::In &&
      (parameter.isConst || context.types.facts(type).resources != 0)) {
    throw context.error(start, "a const or sampler parameter cannot be 'out' or 'inout'");
  }
  return parameter;
}

std::vector<Parameter> parseParameters(Context& context) {
  Cursor& cursor = context.cursor;
  cursor.expect(TokenKind::LeftParen, "'('");
  if (cursor.peek().text == "void" && cursor.at(TokenKind::RightParen, 1)) cursor.next();
  std::vector<Parameter> parameters;
  if (cursor.accept(TokenKind::RightParen)) return parameters;
  parameters.reserve(4);
  do {
    parameters.push_back(parseParameter(context));
    if (parameters.size() > limits::kParameters) {
      throw context.error(parameters.back().span, "this function has more than {} parameters",
                          limits::kParameters);
    }
  } while (cursor.accept(TokenKind::Comma));
  cursor.expect(TokenKind::RightParen, "',' or ')'");
  return parameters;
}

void checkHeader(const Context& context, const Declarator& result, size_t parameterCount) {
  requireSized(context, result);
  const TypeFacts facts = context.types.facts(result.type);
  if (facts.resources != 0) throw context.error(result.span, "a function cannot return a sampler");
  if (facts.hasArray) context.requireEs300(result.span, "returning an array");
  if (result.name == "main" && (result.type != ir::kVoid || parameterCount != 0)) {
    throw context.error(result.span, "'main' must be declared as 'void main()'");
  }
  // The old texture names that Shadertoy code may use are not ES 300's own.
  Features own = context.features;
  own.oldTextureNames = false;
  if (!own.builtinOverloads && isBuiltinFunction(own, result.name)) {
    throw context.error(result.span, "'{}' is a built-in function, and cannot be declared again",
                        result.name);
  }
}

/// Finds the overload that an earlier prototype declared, or adds it.
Signature& declareOverload(Context& context, const Declarator& result,
                           const std::vector<Parameter>& parameters) {
  Symbol* symbol = context.scopes.findInCurrent(result.name);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Function) {
    symbol = &context.declare({Symbol::Kind::Function, result.name, result.span});
  }
  for (Signature* earlier : symbol->overloads) {
    if (!std::ranges::equal(earlier->parameters, parameters, {}, &Parameter::type,
                            &Parameter::type)) {
      continue;
    }
    const auto sameQualifiers = [](const Parameter& a, const Parameter& b) {
      return a.direction == b.direction && a.isConst == b.isConst;
    };
    if (earlier->result.type != result.type ||
        !std::ranges::equal(earlier->parameters, parameters, sameQualifiers)) {
      throw context.conflict(
          result.span,
          fmt::format("'{}' is declared with these parameter types, but with another result or "
                      "other qualifiers",
                      result.name),
          earlier->result.span);
    }
    return *earlier;
  }
  if (symbol->overloads.size() == limits::kOverloads) {
    throw context.error(result.span, "'{}' has more than {} overloads", result.name,
                        limits::kOverloads);
  }
  const ir::FunctionId function =
      context.module.addFunction(std::string(result.name), result.type, result.span);
  context.module[function].precision = result.precision;
  symbol->overloads.push_back(&context.signatures.emplace_back(result, parameters, function));
  return *symbol->overloads.back();
}

/// Adds the IR's parameters for one of GLSL's, and gives the symbol that stands for them.
Symbol addParameter(Context& context, ir::FunctionId function, const Parameter& parameter) {
  ir::Module& module = context.module;
  const auto add = [&](std::string name, TypeId type) {
    const ValueId value = module.addParameter(function, std::move(name), type, parameter.span);
    module[value].precision = parameter.precision;
    return value;
  };
  const std::string name(parameter.name.empty() ? "unused" : parameter.name);
  const TypeFacts facts = context.types.facts(parameter.type);
  Symbol symbol{.name = parameter.name, .span = parameter.span, .type = parameter.type};
  if (facts.resources != 0) {
    if (facts.data) symbol.value = add(name, facts.data);
    symbol.whyReadOnly = "a parameter that holds a sampler";
    symbol.firstResource =
        addSamplers(context, {name, parameter.span, parameter.type},
                    [&](const Declarator& texture, TypeId sampler) {
                      const std::string path(texture.name);
                      if (!texture.type) return Resource{.sampler = add(path, sampler)};
                      return Resource{add(path, texture.type),
                                      sampler ? add(path + "_sampler", sampler) : ValueId{}};
                    });
  } else if (parameter.isConst) {
    symbol.value = add(name, parameter.type);
    symbol.whyReadOnly = "const";
  } else if (parameter.direction == Direction::In) {
    symbol.value =
        context.at(parameter.span).variable(name, parameter.type, add(name, parameter.type));
    module[symbol.value].precision = parameter.precision;
    symbol.isPlace = true;
  } else {
    symbol.value = add(name, module.types.pointer(ir::AddressSpace::Function, parameter.type));
    symbol.isPlace = true;
  }
  return symbol;
}

/// Each `in` parameter was copied to a variable in case the body assigned it. This reads those
/// that it never did from the parameter itself.
void dropUnwrittenCopies(ir::Module& module, BlockId block, std::span<const ValueId> copies) {
  const auto isValue = [&](ValueId id) { return module.typeOf(id).kind != TypeKind::Pointer; };
  // A copy, and each load from one, gives way to its operand.
  const auto isDropped = [&](ValueId id) {
    const ir::Instruction& instruction = module[id];
    if (instruction.op == Op::Load) return isValue(instruction.operands[0]);
    return instruction.op == Op::Variable && std::ranges::binary_search(copies, id);
  };
  std::vector<ValueId>& list = module[block].instructions;
  size_t kept = 0;
  for (const ValueId id : list) {
    ir::Instruction& instruction = module[id];
    for (ValueId& operand : instruction.operands) {
      if (isDropped(operand)) operand = module[operand].operands[0];
    }
    for (const BlockId nested : instruction.blocks) dropUnwrittenCopies(module, nested, copies);
    const bool isPart = instruction.op == Op::Member || instruction.op == Op::Index;
    if (isPart && !isValue(id) && isValue(instruction.operands[0])) {
      instruction.type = module[instruction.type].element;
    }
    if (!isDropped(id)) list[kept++] = id;
  }
  list.resize(kept);
}

void parseDefinition(Context& context, Signature& signature) {
  const BlockId body = context.module[signature.function].body;
  context.function = &signature;
  context.block = body;
  context.scopes.push();
  SmallVector<Symbol*, 8> symbols;
  for (const Parameter& parameter : signature.parameters) {
    Symbol symbol = addParameter(context, signature.function, parameter);
    symbols.push_back(parameter.name.empty() ? &context.scopes.add(std::move(symbol))
                                             : &context.declare(std::move(symbol)));
  }

  // Only in ES 100 may a local of the outermost block hide a parameter.
  const bool mayHideParameters = context.features.es100;
  if (mayHideParameters) context.scopes.push();
  const Span end = parseBraces(context);
  if (mayHideParameters) context.scopes.pop();
  if (signature.result.type != ir::kVoid && context.reachesEnd(body)) {
    context.at(end).jump(Op::Return, context.at(end).zero(signature.result.type));
  }

  SmallVector<ValueId, 8> copies;
  for (const Symbol* symbol : symbols) {
    const bool isCopy = symbol->isPlace && context.module[symbol->value].op == Op::Variable;
    if (isCopy && !symbol->isWritten) copies.push_back(symbol->value);
  }
  if (!copies.empty()) dropUnwrittenCopies(context.module, body, copies);
  context.scopes.pop();
  context.block = context.module.root;
  context.function = nullptr;
}

class CallChecker {
 public:
  explicit CallChecker(const Context& context) : context_(context) {}

  /// The length of the longest chain of calls that starts with one of `calls`.
  uint32_t check(const std::vector<Signature::Call>& calls, uint32_t depth = 0) {
    uint32_t height = 0;
    for (const Signature::Call& call : calls) {
      const std::string_view name = call.callee->result.name;
      if (!call.callee->isDefined) {
        throw context_.error(call.span, "'{}' is declared but never defined", name);
      }
      const auto [entry, isNew] = heights_.try_emplace(call.callee, kOpen);
      uint32_t& below = entry->second;
      if (!isNew && below == kOpen) {
        throw context_.error(call.span, "this call to '{}' is recursive, which GLSL forbids", name);
      }
      if (isNew && depth < limits::kNesting) below = check(call.callee->calls, depth + 1);
      if (below >= limits::kNesting - depth) {
        throw context_.error(call.span, "calls are nested more than {} deep", limits::kNesting);
      }
      height = std::max(height, below + 1);
    }
    return height;
  }

 private:
  static constexpr uint32_t kOpen = UINT32_MAX;

  const Context& context_;
  std::unordered_map<const Signature*, uint32_t> heights_;
};

}  // namespace

void parseFunction(Context& context, const Qualifiers& qualifiers, TypeId result) {
  allowOnly(context, qualifiers, {}, "a function");
  const Token& name = context.cursor.expectName("a name");
  const Declarator header{name.text, name.span, result,
                          resolvePrecision(context, qualifiers, result, name.span)};
  std::vector<Parameter> parameters = parseParameters(context);
  checkHeader(context, header, parameters.size());
  Signature& signature = declareOverload(context, header, parameters);
  if (!context.cursor.at(TokenKind::LeftBrace)) {
    context.cursor.expect(TokenKind::Semicolon, "'{' or ';'");
    return;
  }
  if (std::exchange(signature.isDefined, true)) {
    throw context.conflict(name.span, fmt::format("'{}' is already defined", name.text),
                           signature.result.span);
  }
  signature.result = header;
  signature.parameters = std::move(parameters);
  parseDefinition(context, signature);
  context.module[signature.function].span = context.cursor.since(name.span);
}

void checkCalls(const Context& context) {
  CallChecker checker(context);
  checker.check(context.startupCalls);
  for (const Signature& signature : context.signatures) checker.check(signature.calls);
}

}  // namespace matiz::glsl
