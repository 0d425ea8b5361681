#include "wgsl/read/calls.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/quantities.hpp"
#include "wgsl/read/builtins.hpp"
#include "wgsl/read/constructors.hpp"
#include "wgsl/read/expressions.hpp"
#include "wgsl/read/types.hpp"

namespace matiz::wgsl::reading {
namespace {

Operand callFunction(Context& context, const Call& call, const Symbol& callee) {
  if (context.function == nullptr) {
    throw context.error(call.range, "'{}' can only be called in a function", call.name());
  }
  if (callee.isEntryPoint) {
    throw context.error(call.range, "the entry point '{}' cannot be called", call.name());
  }
  if (callee.callDepth >= limits::kNesting) {
    throw context.error(call.range, "calls are nested more than {} deep", limits::kNesting);
  }
  if (!call.callee.arguments.empty()) {
    throw context.error(call.range, "'{}' takes no template list", call.name());
  }
  context.function->callDepth = std::max(context.function->callDepth, callee.callDepth + 1);
  const std::vector<ValueId>& parameters = context.module[callee.function].parameters;
  requireArguments(context, call, parameters.size());
  std::vector<ValueId> values(parameters.size());
  for (size_t i = 0; i < values.size(); ++i) {
    const TypeId type = context.module[parameters[i]].type;
    values[i] = convert(context, call.arguments[i], type, "this argument").value;
  }
  return runtimeOperand(context, context.at(call.range).call(callee.function, values), call.range);
}

Error unknownFunction(const Context& context, const Expression& callee) {
  const std::string_view name = callee.name->text;
  if (name.starts_with("subgroup") || name.starts_with("quadSwap") || name == "quadBroadcast") {
    return context.error(callee.range, "'{}' needs subgroups, which are not supported", name);
  }
  if (name == "bufferView" || name == "bufferArrayView" || name == "bufferLength")
    return context.error(callee.range, "'{}' needs buffer views, which are not supported", name);
  std::vector<std::string_view> names = predeclaredTypeNames();
  for (const auto& [known, builtin] : builtins()) names.push_back(known);
  std::ranges::sort(names);
  return context.unknown(callee, "function", std::move(names));
}

}  // namespace

Operand readCall(Context& context, const Expression& syntax, Use use) {
  using Kind = Declaration::Kind;
  std::vector<Operand> arguments;
  arguments.reserve(syntax.arguments.size());
  for (const Expression* argument : syntax.arguments) {
    arguments.push_back(readValue(context, *argument));
  }
  const Call call{*syntax.left, arguments, syntax.range};
  const auto checkUse = [&](bool mustBeUsed) {
    if (!mustBeUsed || use == Use::Value) return;
    throw context.error(call.range, "the result of '{}' must be used; assign it to '_' to drop it",
                        call.name());
  };

  if (const Declaration* declaration = call.callee.declaration()) {
    if (declaration->kind == Kind::Function) {
      checkUse(context.symbolOf(*declaration).mustBeUsed);
      return callFunction(context, call, context.symbolOf(*declaration));
    }
    if (declaration->kind != Kind::Struct && declaration->kind != Kind::Alias) {
      throw context.conflict(call.callee.range,
                             fmt::format("'{}' names a value here, not a function", call.name()),
                             declaration->range);
    }
  } else if (!isPredeclaredType(call.name())) {
    const auto found = builtins().find(call.name());
    if (found == builtins().end()) throw unknownFunction(context, call.callee);
    const Operand result = callBuiltin(context, call, found->second);
    checkUse(result.type != ir::kVoid && !ir::has(found->second.op, ir::kAtomic));
    return result;
  }
  checkUse(true);
  return construct(context, call);
}

void requireArguments(const Context& context, const Call& call, size_t count) {
  if (call.arguments.size() == count) return;
  throw context.error(call.range, "'{}' takes {}, not {}", call.name(), counted(count, "argument"),
                      call.arguments.size());
}

}  // namespace matiz::wgsl::reading
