#include "wgsl/read/functions.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"
#include "ir/rewrite.hpp"
#include "ir/size_limits.hpp"
#include "ir/walk.hpp"
#include "wgsl/read/attributes.hpp"
#include "wgsl/read/entry_points.hpp"
#include "wgsl/read/entry_result.hpp"
#include "wgsl/read/operand.hpp"
#include "wgsl/read/statements.hpp"
#include "wgsl/read/types.hpp"

namespace matiz::wgsl::reading {
namespace {

void declareParameters(Context& context, const Declaration& declaration, ir::FunctionId function) {
  readAttributes(context, declaration.resultAttributes, kOnOther);
  for (const Declaration* parameter : declaration.parts) {
    readAttributes(context, parameter->attributes, kOnOther);
    const TypeId type = readType(context, *parameter->type);
    if (context.facts[type].isPlain) {
      checkConstructible(context, type, parameter->type->range, "a parameter");
    }
    const ValueId value = context.module.addParameter(function, std::string(parameter->name->text),
                                                      type, Span::of(parameter->range));
    context.symbolOf(*parameter).operand = runtimeOperand(context, value, parameter->range);
  }
}

void defineFunction(Context& context, const Declaration& declaration, Symbol& symbol) {
  const ir::Function& function = context.module[symbol.function];
  const Scoped current(context.function, &symbol);
  const Scoped body(context.block, function.body);
  context.locals.assign(declaration.parts.begin(), declaration.parts.end());
  if (readBody(context, declaration.body) && function.result != ir::kVoid) {
    throw context.error(declaration.range, "'{}' can reach its end without a 'return'",
                        function.name);
  }
  context.locals.clear();
}

void runInitializersFirst(Context& context, const ir::EntryPoint& entry) {
  if (context.initializers.empty()) return;
  ir::Module& module = context.module;
  const std::vector<ir::GlobalId> used = ir::usedGlobals(module, entry.function);
  const ir::Builder body(module, module[entry.function].body);
  const std::vector<ValueId> rest = std::exchange(module[body.block()].instructions, {});
  ir::ValueMap copies;
  for (const auto& [global, block] : context.initializers) {
    if (std::ranges::binary_search(used, global)) ir::copyInstructions(body, block, copies);
  }
  for (const ValueId id : rest) body.keep(id);
}

}  // namespace

void declareFunction(Context& context, const Declaration& declaration) {
  const Range range = declaration.range;
  const Attributes given = readAttributes(context, declaration.attributes, kOnFunction);
  if ((given.stage == ir::Stage::Compute) != (given.workgroupSize != nullptr)) {
    throw context.error(range, "'@compute' and '@workgroup_size' go together");
  }
  if (declaration.parts.size() > limits::kParameters) {
    throw context.error(range, "this function has more than {} parameters", limits::kParameters);
  }
  if (given.stage && context.module.entryPoints.size() == limits::kEntryPoints) {
    throw context.error(range, "the shader has more than {} entry points", limits::kEntryPoints);
  }
  TypeId result = ir::kVoid;
  if (declaration.type != nullptr) {
    result = readType(context, *declaration.type);
    checkConstructible(context, result, declaration.type->range, "a result");
  } else if (given.mustBeUsed) {
    throw context.error(range, "'@must_use' needs a result");
  }
  Symbol& symbol = context.symbolOf(declaration);
  symbol.function =
      context.module.addFunction(std::string(declaration.name->text), result, Span::of(range));
  symbol.mustBeUsed = given.mustBeUsed;
  symbol.isEntryPoint = given.stage.has_value();
  if (!given.stage) {
    declareParameters(context, declaration, symbol.function);
    return defineFunction(context, declaration, symbol);
  }
  ir::EntryPoint entry = declareEntryPoint(context, declaration, *given.stage, given.workgroupSize);
  defineFunction(context, declaration, symbol);
  ir::checkNestingThroughCalls(context.module, entry.function);
  storeResultInOutputs(context.module, entry);
  runInitializersFirst(context, entry);
  checkStageRules(context, entry);
  context.module.entryPoints.push_back(std::move(entry));
}

}  // namespace matiz::wgsl::reading
