#include "wgsl/legalize_stages.hpp"

#include <algorithm>

#include "ir/builder.hpp"
#include "ir/walk.hpp"
#include "transform/entry_point.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;

void dropPointValues(Module& module) {
  for (Global& global : module.globals) {
    const BuiltinValue builtin = global.io.builtin;
    if (builtin != BuiltinValue::PointSize && builtin != BuiltinValue::PointCoord) continue;
    global.space = AddressSpace::Private;
    global.access = Access::ReadWrite;
    module[global.value].type = module.types.pointer(AddressSpace::Private, global.type);
    if (builtin == BuiltinValue::PointCoord) {
      module[global.value].operands = {Builder(module, module.root).number(global.type, 0.5)};
    }
  }
  const auto isPrivate = [&](GlobalId id) { return module[id].space == AddressSpace::Private; };
  for (EntryPoint& entry : module.entryPoints) {
    std::erase_if(entry.inputs, isPrivate);
    std::erase_if(entry.outputs, isPrivate);
  }
}

void ensurePosition(Module& module, EntryPoint& entry) {
  if (transform::findBuiltin(module, entry.outputs, BuiltinValue::Position)) return;
  entry.outputs.push_back(module.addGlobal(
      "position",
      {.type = kVec4, .space = AddressSpace::Output, .io = {.builtin = BuiltinValue::Position}}));
}

void separateEntryFunctions(Module& module) {
  if (module.entryPoints.size() < 2) return;
  std::vector<uint32_t> reachedBy(module.functions.size());
  for (const EntryPoint& entry : module.entryPoints) {
    for (const FunctionId id : reachableFunctions(module, entry.function)) ++reachedBy[id.index];
  }
  for (EntryPoint& entry : module.entryPoints) {
    if (reachedBy[entry.function.index] == 1) continue;
    const FunctionId wrapper = module.addFunction(entry.name);
    Builder(module, module[wrapper].body).call(entry.function);
    entry.function = wrapper;
  }
}

}  // namespace

void legalizeStages(Module& module) {
  dropPointValues(module);
  separateEntryFunctions(module);
  for (EntryPoint& entry : module.entryPoints) {
    if (entry.stage == Stage::Vertex) ensurePosition(module, entry);
    transform::flattenIntegerVaryings(module, entry);
  }
}

}  // namespace matiz::wgsl
