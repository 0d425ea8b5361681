#include "wgsl/cut_chains.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "ir/rewrite.hpp"
#include "ir/walk.hpp"

namespace matiz::wgsl {
namespace {

using namespace ir;

constexpr size_t kMaxArms = 48;

/// The If that the else block of `branch` ends in, or yields.
ValueId nextLink(const Module& module, ValueId branch) {
  const std::vector<ValueId>& rest = module[module[branch].blocks[kElse]].instructions;
  if (rest.empty()) return {};
  const bool hasResult = module[branch].type != kVoid;
  const ValueId next = hasResult ? module[rest.back()].operands[0] : rest.back();
  if (hasResult && (rest.size() < 2 || rest[rest.size() - 2] != next)) return {};
  return module[next].op == Op::If && module[next].type == module[branch].type ? next : ValueId{};
}

std::vector<ValueId> linksOf(const Module& module, ValueId head, size_t most) {
  std::vector<ValueId> links;
  for (; head && links.size() < most; head = nextLink(module, head)) links.push_back(head);
  return links;
}

/// Whether what follows the last link uses nothing that is computed between the links.
bool isTailFree(const Module& module, const std::vector<ValueId>& links) {
  std::unordered_set<ValueId> between;
  for (size_t i = 0; i + 1 < links.size(); ++i) {
    const std::vector<ValueId>& rest = module[module[links[i]].blocks[kElse]].instructions;
    between.insert(rest.begin(), rest.end());
  }
  bool isFree = true;
  walk(module, module[links.back()].blocks[kElse], [&](ValueId id) {
    for (const ValueId operand : module[id].operands) isFree = isFree && !between.contains(operand);
  });
  return isFree;
}

/// Makes a chain with a result store it instead.
void storeResults(Module& module, ValueId head, ValueId result) {
  const std::vector<ValueId> links = linksOf(module, head, SIZE_MAX);
  for (const ValueId link : links) {
    module[link].type = kVoid;
    for (const BlockId arm : module[link].blocks) {
      const ValueId value = module[module[arm].instructions.back()].operands[0];
      module[arm].instructions.pop_back();
      const bool leadsOn = arm == module[link].blocks[kElse] && link != links.back();
      if (!leadsOn) Builder(module, arm).store(result, value);
    }
  }
}

class Cutter {
 public:
  explicit Cutter(Module& module) : module_(module) {}

  /// From the outside in, so that a chain is met at its head.
  void cutIn(BlockId block) {
    const std::vector<ValueId> original = std::exchange(module_[block].instructions, {});
    module_[block].instructions.reserve(original.size());
    const Builder builder(module_, block);
    for (const ValueId id : original) {
      const bool isLong =
          module_[id].op == Op::If && linksOf(module_, id, kMaxArms + 1).size() > kMaxArms;
      isLong ? cut(builder, id) : void(builder.keep(id));
    }
    for (const ValueId id : module_[block].instructions) {
      for (const BlockId nested : module_[id].blocks) cutIn(nested);
    }
  }

 private:
  void cut(const Builder& builder, ValueId id) {
    if (module_[id].type == kVoid) return cutStatement(builder, id);
    // The users of the chain keep its id, which becomes the load of its result.
    const TypeId type = module_[id].type;
    const ValueId result = builder.variable("chosen", type);
    const ValueId head = module_.instructions.add(module_[id]);
    storeResults(module_, head, result);
    cutStatement(builder, head);
    module_[id] = {.op = Op::Load, .type = type, .operands = {result}, .span = module_[head].span};
    builder.keep(id);
  }

  void cutStatement(const Builder& builder, ValueId head) {
    ValueId outer = head;
    for (;;) {
      const std::vector<ValueId> links = linksOf(module_, outer, kMaxArms);
      if (!nextLink(module_, links.back()) || !isTailFree(module_, links)) break;
      const ValueId flag = builder.variable("unmatched", kBool, builder.boolean(false));
      builder.keep(outer);
      BlockId& tail = module_[links.back()].blocks[kElse];
      const BlockId rest = std::exchange(tail, module_.blocks.add({}));
      Builder(module_, tail).store(flag, builder.boolean(true));
      // As `if !unmatched {} else if ...`, the rest is again one chain.
      const ValueId isDone = builder.op(Op::Not, {builder.load(flag)});
      outer = module_.instructions.add(
          {.op = Op::If, .operands = {isDone}, .blocks = {module_.blocks.add({}), rest}});
    }
    builder.keep(outer);
  }

  Module& module_;
};

}  // namespace

void cutChains(Module& module) {
  const size_t branches = std::ranges::count(module.instructions, Op::If, &Instruction::op);
  if (branches <= kMaxArms) return;
  for (const FunctionId id : reachableFunctions(module)) Cutter(module).cutIn(module[id].body);
}

}  // namespace matiz::wgsl
