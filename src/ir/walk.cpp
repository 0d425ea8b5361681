#include "ir/walk.hpp"

#include "ir/function_queue.hpp"

namespace matiz::ir {
namespace {

void collect(const Module& module, FunctionId function, std::vector<bool>& seen,
             std::vector<FunctionId>& order) {
  if (seen[function.index]) return;
  seen[function.index] = true;
  walk(module, module[function].body, [&](ValueId id) {
    if (module[id].op == Op::Call) collect(module, module[id].callee(), seen, order);
  });
  order.push_back(function);
}

}  // namespace

std::vector<FunctionId> reachableFunctions(const Module& module, FunctionId root) {
  std::vector<bool> seen(module.functions.size());
  std::vector<FunctionId> order;
  order.reserve(seen.size());
  collect(module, root, seen, order);
  return order;
}

std::vector<FunctionId> reachableFunctions(const Module& module) {
  std::vector<bool> seen(module.functions.size());
  std::vector<FunctionId> order;
  order.reserve(seen.size());
  for (const EntryPoint& entry : module.entryPoints) collect(module, entry.function, seen, order);
  return order;
}

std::vector<GlobalId> usedGlobals(const Module& module, FunctionId root) {
  std::vector<bool> used(module.globals.size());
  walkInAnyOrder(module, root, [&](ValueId id) {
    for (const ValueId operand : module[id].operands) {
      if (module[operand].op == Op::Global) used[module[operand].global().index] = true;
    }
  });
  std::vector<GlobalId> globals;
  for (const GlobalId id : module.globals.ids()) {
    if (used[id.index]) globals.push_back(id);
  }
  return globals;
}

ValueId rootOf(const Module& module, ValueId pointer) {
  for (;;) {
    const Op op = module[pointer].op;
    if (op != Op::Member && op != Op::Index && op != Op::Let) return pointer;
    pointer = module[pointer].operands[0];
  }
}

}  // namespace matiz::ir
