#include "glsl/calls.hpp"

#include <algorithm>

#include "base/suggest.hpp"
#include "glsl/builtin_functions.hpp"
#include "glsl/constructors.hpp"
#include "glsl/conversions.hpp"
#include "glsl/expressions.hpp"
#include "glsl/separate_textures.hpp"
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

/// How far each argument is from its parameter: 0 for the same type, then a conversion to float,
/// then one to uint, which early versions lack. Nothing if one does not fit.
std::optional<std::vector<int>> distancesTo(const Context& context, const Signature& overload,
                                            const CallSite& call) {
  if (overload.parameters.size() != call.arguments.size()) return {};
  std::vector<int> distances(call.arguments.size());
  for (size_t i = 0; i < distances.size(); ++i) {
    const Parameter& parameter = overload.parameters[i];
    TypeId from = call.arguments[i].type;
    TypeId to = parameter.type;
    if (from == to) continue;
    if (parameter.direction == Direction::Out) std::swap(from, to);
    if (parameter.direction == Direction::InOut || !converts(context, from, to)) return {};
    distances[i] = context.module[to].scalar == ScalarKind::Float ? 1 : 2;
  }
  return distances;
}

/// The overload that is no worse than any other for any argument.
Signature* findConverting(const Context& context, const Symbol& function, const CallSite& call) {
  std::vector<std::pair<Signature*, std::vector<int>>> viable;
  for (Signature* overload : function.overloads) {
    if (auto distances = distancesTo(context, *overload, call)) {
      viable.emplace_back(overload, std::move(*distances));
    }
  }
  for (const auto& candidate : viable) {
    const auto beats = [&](const auto& other) {
      return std::ranges::equal(candidate.second, other.second, std::less_equal());
    };
    if (std::ranges::all_of(viable, beats)) return candidate.first;
  }
  if (viable.empty()) return nullptr;
  throw context.conflict(
      call.span, fmt::format("'{}' fits several functions equally well", describe(context, call)),
      viable[0].first->result.span);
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
  return findConverting(context, function, call);
}

/// Whether the callee may work on the caller's own variable, with no copy in and out.
bool canPassDirectly(const Context& context, const Signature& callee, const CallSite& call,
                     size_t position, uint32_t writesAtCall) {
  const Argument& argument = call.arguments[position];
  const Operand& place = argument.source;
  if (place.type != callee.parameters[position].type || place.value != place.variable->value ||
      !place.components.empty() ||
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

/// A separate texture or sampler that is passed on can no longer change what it is.
void settleAsDeclared(Context& context, ValueId handle, const Argument& argument, TypeId type) {
  const bool isSampler = context.module[type].kind == TypeKind::Sampler;
  ir::Type declared = context.module.typeOf(handle);
  declared.texture.depth = false;
  ir::Types& types = context.module.types;
  settleHandle(context, handle,
               declared.kind == TypeKind::Texture
                   ? types.texture(declared.texture)
                   : types.sampler(isSampler && types[type].comparison),
               argument.span);
}

void passByValue(Context& context, Argument& argument, TypeId type, ir::Operands& values) {
  settleChannel(context, argument, type);
  const ValueId data = coerce(context, argument, type, "this argument").value;
  if (data) values.push_back(data);
  const uint64_t samplers = context.types.facts(type).resources;
  for (uint32_t i = 0; i < samplers; ++i) {
    const Resource resource = resourceOf(context, argument, i);
    for (const ValueId handle : {resource.value, resource.sampler}) {
      if (!handle) continue;
      if (!resource.value || !resource.sampler) settleAsDeclared(context, handle, argument, type);
      values.push_back(handle);
    }
  }
}

Operand callFunction(Context& context, Signature& callee, const CallSite& call) {
  const ir::Builder builder = context.at(call.span);
  const uint32_t writesAtCall = context.writes;
  ir::Operands values;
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
    const ir::Builder after = builder.at(target->span);
    ValueId value = after.load(copy);
    if (context.module[value].type != target->type) {
      value = after.convert(context.module[target->type].scalar, value);
    }
    store(context, *target, value, target->span);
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

/// Gives `call`'s result. The IR has no arrays of samplers, so where an argument picks one at run
/// time, this branches to a call for each element.
template <class Apply>
Operand forEachPick(Context& context, const CallSite& call, const Apply& apply) {
  const auto picks = [](const Argument& argument) {
    return argument.pick.index && argument.firstResource;
  };
  const auto picking = std::ranges::find_if(call.arguments, picks);
  if (picking == call.arguments.end()) return apply(call);
  if (std::ranges::any_of(picking + 1, call.arguments.end(), picks)) {
    throw context.error(call.span, "a call that picks two samplers at run time is not supported");
  }
  const Pick pick = std::exchange(picking->pick, {});
  const uint32_t firstResource = *picking->firstResource;
  const auto among = [&](const auto& self, uint32_t begin, uint32_t end) -> Operand {
    if (begin + 1 == end) {
      picking->firstResource = firstResource + (begin * pick.stride);
      return apply(call);
    }
    const ir::Builder builder = context.at(call.span);
    const uint32_t middle = (begin + end) / 2;
    const ValueId bound = builder.number(context.module[pick.index].type, middle);
    const ValueId branch = builder.branch(builder.op(Op::Less, {pick.index, bound}));
    Operand result;
    for (const ir::IfBlock side : {ir::kThen, ir::kElse}) {
      const ir::Builder arm = builder.inside(branch, side);
      result = context.inBlock(arm.block(), [&] {
        return side == ir::kThen ? self(self, begin, middle) : self(self, middle, end);
      });
      // Only an If with a result may stand wherever an expression can.
      const ValueId value = result.type == ir::kVoid ? arm.boolean(false) : result.value;
      arm.jump(Op::Yield, value);
      context.module[branch].type = context.module[value].type;
    }
    return {result.type, branch, call.span};
  };
  return among(among, 0, pick.count);
}

Operand callNamed(Context& context, const Token& name, const Symbol* symbol, const CallSite& call) {
  if (symbol != nullptr) {
    if (Signature* callee = findOverload(context, *symbol, call)) {
      return callFunction(context, *callee, call);
    }
    if (!isBuiltinFunction(context.features, name.text)) throw noOverload(context, *symbol, call);
  }
  if (const std::optional<Operand> result = callBuiltin(context, call)) return *result;
  throw unknownFunction(context, name);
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
  if (symbol == nullptr) context.refuseUnsupported(name);
  std::vector<Argument> arguments = parseArguments(context);
  const CallSite call{name.text, context.cursor.since(name.span), arguments};
  return forEachPick(context, call,
                     [&](const CallSite& one) { return callNamed(context, name, symbol, one); });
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
    const auto found = std::find(list.rbegin(), list.rend(), read);
    if (found == list.rend()) return;
    list.erase(std::prev(found.base()));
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
