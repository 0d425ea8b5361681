#pragma once

#include <functional>
#include <unordered_map>

#include "ir/builder.hpp"

namespace matiz::ir {

/// Says what becomes of one instruction, whose operands and nested blocks are already rewritten.
/// The builder stands in its place and has its span. Return `builder.keep(id)` to leave it,
/// another value for later instructions to use instead, or no id to drop one that is unused.
using Rule = std::function<ValueId(const Builder& builder, ValueId id)>;

/// Rebuilds `block` by `rule`. What the rule adds is not visited.
void rewrite(Module& module, BlockId block, const Rule& rule);
/// Rebuilds `root` and all that it calls, callees first.
void rewriteReachable(Module& module, FunctionId root, const Rule& rule);

using ValueMap = std::unordered_map<ValueId, ValueId>;

/// Appends a deep copy of `source`'s instructions. Operands go through `copies`, which gains an
/// entry for each instruction copied.
void copyInstructions(const Builder& builder, BlockId source, ValueMap& copies);

/// A copy of one function that calls the same callees. A parameter that `copies` already maps is
/// left out of the signature.
FunctionId cloneFunction(Module& module, FunctionId function, ValueMap copies = {});

}  // namespace matiz::ir
