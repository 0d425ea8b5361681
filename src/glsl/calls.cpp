#include "glsl/calls.hpp"

#include <algorithm>

#include "base/suggest.hpp"
#include "glsl/builtin_functions.hpp"
#include "glsl/constructors.hpp"
#include "glsl/expressions.hpp"
#include "glsl/shadertoy.hpp"
#include "glsl/type_syntax.hpp"

namespace matiz::glsl {
namespace {

std::vector<Argument> parseArguments(Context& context) {
  Cursor& cursor = context.cursor;
  cursor.expect(TokenKind::LeftParen, "'('");
  if (cursor.peek().text == "void" && cursor.at(TokenKind::RightParen, 1)) cursor.next();
  std::vector<Argument> arguments;
  if (cursor.accept(TokenKind::RightParen)) return arguments;
  arguments.reserve(4);
  do {
    const Operand source = parseAssignment(context);
    arguments.push_back({load(context, source), source, context.writes});
  } while (cursor.accept(TokenKind::Comma));
  cursor.expect(TokenKind::RightParen, "',' or ')'");
  return arguments;
}

Signature* findOverload(const Context& context, const Symbol& function, const CallSite& call) {
  for (Signature* overload : function.overloads) {
    if (std::ranges::equal(overload->parameters, call.arguments, {}, &Parameter::type,
                           &Argument::type)) {
      return overload;
    }
  }
  const auto couldFit = [&](const Parameter& wanted, const Argument& given) {
    return wanted.type == given.type || canSettleChannel(context, given, wanted.type);
  };
  for (Signature* overload : function.overloads) {
    if (std::ranges::equal(overload->parameters, call.arguments, couldFit)) return overload;
  }
  return nullptr;
}

/// Whether the callee may work on the caller's own variable, with no copy in and out.
bool canPassDirectly(const Context& context, const Signature& callee, const CallSite& call,
                     size_t position, uint32_t writesAtCall) {
  const Argument& argument = call.arguments[position];
  const Operand& place = argument.source;
  if (place.value != place.variable->value || !place.components.empty() ||
      context.module.typeOf(place.value).space != ir::AddressSpace::Function ||
      argument.writes != writesAtCall) {
    return false;
  }
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const bool isPointer = callee.parameters[i].direction != Direction::In;
    if (i != position && isPointer && call.arguments[i].variable == place.variable) return false;
  }
  return true;
}

void passByValue(Context& context, Argument& argument, TypeId type, std::vector<ValueId>& values) {
  settleChannel(context, argument, type);
  requireType(context, argument, type, "this argument");
  if (argument.value) values.push_back(argument.value);
  const uint64_t samplers = context.types.facts(type).resources;
  for (uint32_t i = 0; i < samplers; ++i) {
    const Resource resource = resourceOf(context, argument, i);
    values.insert(values.end(), {resource.value, resource.sampler});
  }
}

Operand callFunction(Context& context, Signature& callee, const CallSite& call) {
  const ir::Builder builder = context.at(call.span);
  const uint32_t writesAtCall = context.writes;
  std::vector<ValueId> values;
  std::vector<std::pair<const Operand*, ValueId>> copies;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Parameter& parameter = callee.parameters[i];
    Argument& argument = call.arguments[i];
    if (parameter.direction == Direction::In) {
      passByValue(context, argument, parameter.type, values);
      continue;
    }
    markWritten(context, argument.source);
    if (canPassDirectly(context, callee, call, i, writesAtCall)) {
      discardRead(context, argument);
      values.push_back(argument.source.value);
      continue;
    }
    const bool isCopiedIn = parameter.direction == Direction::InOut;
    if (!isCopiedIn) discardRead(context, argument);
    const ValueId copy = builder.at(argument.span)
                             .variable(std::string(parameter.name), parameter.type,
                                       isCopiedIn ? argument.value : ValueId{});
    context.module[copy].precision = parameter.precision;
    copies.emplace_back(&argument.source, copy);
    values.push_back(copy);
  }

  const ValueId result = builder.call(callee.function, std::move(values));
  for (const auto& [target, copy] : copies) {
    store(context, *target, builder.at(target->span).load(copy), target->span);
  }
  if (context.function != nullptr) {
    context.function->calls.push_back({&callee, call.span});
  } else {
    context.startupCalls.push_back({&callee, call.span});
  }
  return {callee.result.type, result, call.span};
}

Error noOverload(const Context& context, const Symbol& function, const CallSite& call) {
  std::string hint;
  std::vector<Note> notes;
  for (const Signature* overload : function.overloads) {
    std::string types;
    for (size_t i = 0; i < overload->parameters.size(); ++i) {
      const TypeId type = overload->parameters[i].type;
      types += (i == 0 ? "" : ", ") + context.nameOf(type);
      if (hint.empty() && overload->parameters.size() == call.arguments.size()) {
        hint = conversionHint(context, call.arguments[i], type);
      }
    }
    notes.push_back({fmt::format("there is '{}({})'", call.name, types),
                     context.module.sources.locate(overload->result.span.expansion)});
  }
  return context.module.sources.error(
      call.span, fmt::format("there is no '{}'{}", describe(context, call), hint),
      std::move(notes));
}

Error unknownFunction(const Context& context, const Token& name) {
  std::vector<std::string_view> names = builtinFunctionNames(context.features);
  for (const Symbol* symbol : context.scopes.visible()) {
    if (symbol->kind == Symbol::Kind::Function) names.push_back(symbol->name);
  }
  return context.error(name.span, "no function '{}' is declared{}", name.text,
                       didYouMean(name.text, names));
}

}  // namespace

bool CallSite::hasConstantArguments() const {
  return std::ranges::all_of(arguments, &Argument::isConstant);
}

Operand parseCall(Context& context) {
  const Token& name = context.cursor.next();
  const Symbol* symbol = context.scopes.find(name.text);
  if (symbol != nullptr && symbol->kind != Symbol::Kind::Function) {
    throw context.conflict(name.span, fmt::format("'{}' is not a function here", name.text),
                           symbol->span);
  }
  std::vector<Argument> arguments = parseArguments(context);
  const CallSite call{name.text, context.cursor.since(name.span), arguments};
  if (symbol != nullptr) {
    if (Signature* callee = findOverload(context, *symbol, call)) {
      return callFunction(context, *callee, call);
    }
    if (!isBuiltinFunction(context.features, name.text)) throw noOverload(context, *symbol, call);
  }
  if (const std::optional<Operand> result = callBuiltin(context, call)) return *result;
  throw unknownFunction(context, name);
}

Operand parseConstructor(Context& context) {
  const Token& first = context.cursor.peek();
  if (context.cursor.at(Keyword::Struct)) throw context.cursor.unexpected("an expression");
  const TypeId type = parseType(context);
  std::vector<Argument> arguments = parseArguments(context);
  return construct(context, type, {first.text, context.cursor.since(first.span), arguments});
}

void discardRead(Context& context, const Argument& argument) {
  std::vector<ValueId>& list = context.module[context.block].instructions;
  for (ValueId read = argument.value; read != argument.source.value;
       read = context.module[read].operands[0]) {
    list.erase(std::prev(std::find(list.rbegin(), list.rend(), read).base()));
  }
}

std::string describe(const Context& context, const CallSite& call) {
  std::string types;
  for (const Argument& argument : call.arguments) {
    types += (types.empty() ? "" : ", ") + context.nameOf(argument.type);
  }
  return fmt::format("{}({})", call.name, types);
}

}  // namespace matiz::glsl
