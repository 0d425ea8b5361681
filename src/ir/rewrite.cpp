#include "ir/rewrite.hpp"

#include <utility>

#include "ir/walk.hpp"

namespace matiz::ir {
namespace {

void remap(Operands& operands, const ValueMap& map) {
  if (map.empty()) return;
  for (ValueId& operand : operands) {
    if (const auto found = map.find(operand); found != map.end()) operand = found->second;
  }
}

void rewriteBlock(Module& module, BlockId block, const Rule& rule, ValueMap& replacements) {
  const std::vector<ValueId> original = std::exchange(module[block].instructions, {});
  module[block].instructions.reserve(original.size());
  for (const ValueId id : original) {
    Instruction& instruction = module[id];
    remap(instruction.operands, replacements);
    for (const BlockId nested : instruction.blocks) {
      rewriteBlock(module, nested, rule, replacements);
    }
    const ValueId replacement = rule(Builder(module, block, instruction.span), id);
    if (replacement && replacement != id) replacements.emplace(id, replacement);
  }
}

}  // namespace

void rewrite(Module& module, BlockId block, const Rule& rule) {
  ValueMap replacements;
  rewriteBlock(module, block, rule, replacements);
}

void rewriteReachable(Module& module, FunctionId root, const Rule& rule) {
  for (const FunctionId function : reachableFunctions(module, root)) {
    rewrite(module, module[function].body, rule);
  }
}

void copyInstructions(const Builder& builder, BlockId source, ValueMap& copies) {
  Module& module = builder.module();
  for (const ValueId id : module[source].instructions) {
    Instruction copy = module[id];
    remap(copy.operands, copies);
    for (BlockId& nested : copy.blocks) {
      const BlockId original = nested;
      nested = module.blocks.add(
          {.labels = module[original].labels, .isDefault = module[original].isDefault});
      copyInstructions(Builder(module, nested), original, copies);
    }
    copies[id] = builder.append(std::move(copy));
  }
}

FunctionId cloneFunction(Module& module, FunctionId function, ValueMap copies) {
  const Function& original = module[function];
  const FunctionId clone = module.addFunction(original.name, original.result, original.span);
  module[clone].precision = original.precision;
  for (const ValueId parameter : original.parameters) {
    if (copies.contains(parameter)) continue;
    copies[parameter] = module.instructions.add(module[parameter]);
    module[clone].parameters.push_back(copies[parameter]);
  }
  copyInstructions(Builder(module, module[clone].body), original.body, copies);
  return clone;
}

}  // namespace matiz::ir
