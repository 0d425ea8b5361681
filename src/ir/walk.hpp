#pragma once

#include <vector>

#include "ir/module.hpp"

namespace matiz::ir {

/// Calls `visit(ValueId)` on each instruction of `block` in order, and then on those nested in it.
template <class Visit>
void walk(const Module& module, BlockId block, const Visit& visit) {
  for (const ValueId id : module[block].instructions) {
    visit(id);
    for (const BlockId nested : module[id].blocks) walk(module, nested, visit);
  }
}

/// `root` and all that it calls, each once, callees first.
std::vector<FunctionId> reachableFunctions(const Module& module, FunctionId root);
/// The same over all entry points.
std::vector<FunctionId> reachableFunctions(const Module& module);

/// Walks `root` and all that it calls.
template <class Visit>
void walkReachable(const Module& module, FunctionId root, const Visit& visit) {
  for (const FunctionId function : reachableFunctions(module, root)) {
    walk(module, module[function].body, visit);
  }
}

/// The globals that `root` or its callees name, in order of declaration.
std::vector<GlobalId> usedGlobals(const Module& module, FunctionId root);

/// The Variable, Global or Parameter that a pointer or handle comes from.
ValueId rootOf(const Module& module, ValueId pointer);

}  // namespace matiz::ir
