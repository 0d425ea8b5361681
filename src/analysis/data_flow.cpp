#include "analysis/data_flow.hpp"

#include <algorithm>

#include "ir/walk.hpp"

namespace matiz::analysis {

using ir::Op;
using ir::ValueId;

DataFlow::DataFlow(const ir::Module& module, ir::FunctionId root)
    : module_(module), places_(module.instructions.size()) {
  for (const ir::FunctionId function : ir::reachableFunctions(module, root)) {
    number(module[function].body, {.function = function});
  }
  ir::walkReachable(module, root, [&](ValueId id) {
    if (module[id].op != Op::Store) return;
    for (const ValueId variable : rootsOf(module[id].operands[0])) stores_[variable].push_back(id);
  });
}

void DataFlow::number(ir::BlockId block, Place within) {
  for (const ValueId id : module_[block].instructions) {
    const ir::Instruction& instruction = module_[id];
    within.order = next_++;
    places_[id.index] = within;
    if (instruction.op == Op::Return && !instruction.operands.empty()) {
      results_[within.function].push_back(instruction.operands[0]);
    }
    for (size_t i = 0; instruction.op == Op::Call && i < instruction.operands.size(); ++i) {
      arguments_[module_[instruction.callee()].parameters[i]].push_back(instruction.operands[i]);
    }
    Place inner = within;
    if (instruction.op == Op::Loop && within.outerLoopEnd == 0) {
      inner.outerLoopBegin = inner.outerLoopEnd = next_;
      for (const ir::BlockId part : instruction.blocks) {
        ir::walk(module_, part, [&](ValueId) { ++inner.outerLoopEnd; });
      }
    }
    for (const ir::BlockId nested : instruction.blocks) number(nested, inner);
  }
  for (const ValueId id : module_[block].instructions) places_[id.index].blockEnd = next_;
}

std::set<ValueId> DataFlow::rootsOf(ValueId pointer) const {
  std::set<ValueId> roots;
  std::set<ValueId> parameters;
  for (std::vector<ValueId> open{pointer}; !open.empty();) {
    const ValueId root = ir::rootOf(module_, open.back());
    open.pop_back();
    if (const auto passed = arguments_.find(root); passed == arguments_.end()) {
      roots.insert(root);
    } else if (parameters.insert(root).second) {
      open.insert(open.end(), passed->second.begin(), passed->second.end());
    }
  }
  return roots;
}

std::span<const ValueId> DataFlow::storesTo(ValueId root) const {
  const auto found = stores_.find(root);
  return found != stores_.end() ? std::span(found->second) : std::span<const ValueId>();
}

std::pair<uint32_t, uint32_t> DataFlow::extentOf(ir::FunctionId function) const {
  if (!function) return {};
  const Place& first = places_[module_[module_[function].body].instructions.front().index];
  return {first.order, first.blockEnd};
}

std::vector<ValueId> DataFlow::valuesLoaded(ValueId load) const {
  const ValueId pointer = module_[load].operands[0];
  const ValueId named = ir::rootOf(module_, pointer);
  const Place& at = places_[load.index];
  // Stores in its own function count by their order, and all others count.
  const auto [begin, end] = extentOf(at.function);
  std::vector<ValueId> values;
  for (const ValueId root : rootsOf(pointer)) {
    const std::span<const ValueId> stores = storesTo(root);
    const auto from = [&](uint32_t order) {
      return std::ranges::lower_bound(stores, order, {},
                                      [&](ValueId store) { return places_[store.index].order; });
    };
    // The last Store of the whole variable that every way to the Load passes hides earlier ones.
    uint32_t since = 0;
    for (auto store = from(at.order), first = from(begin); since == 0 && store != first;) {
      const Place& place = places_[(--store)->index];
      const ir::Instruction& write = module_[*store];
      if (at.order < place.blockEnd && write.operands[0] == named && write.swizzle().empty()) {
        since = place.order;
      }
    }
    const bool repeats = std::max(since, places_[root.index].order) < at.outerLoopBegin;
    const auto addStored = [&](auto first, auto last) {
      for (; first != last; ++first) values.push_back(module_[*first].operands[1]);
    };
    addStored(stores.begin(), from(begin));
    addStored(from(std::max(since, begin)), from(repeats ? at.outerLoopEnd : at.order));
    addStored(from(end), stores.end());
    if (since != 0) continue;
    values.push_back(module_[root].operands.empty() ? root : module_[root].operands[0]);
  }
  return values;
}

std::vector<ValueId> DataFlow::inputsOf(ValueId id) const {
  const ir::Instruction& instruction = module_[id];
  const auto listed = [](const auto& lists, auto key) {
    const auto found = lists.find(key);
    return found != lists.end() ? found->second : std::vector<ValueId>();
  };
  switch (instruction.op) {
    case Op::Load: return valuesLoaded(id);
    case Op::Parameter: return listed(arguments_, id);
    case Op::Call: return listed(results_, instruction.callee());
    case Op::If:
      return {module_[module_[instruction.blocks[ir::kThen]].instructions.back()].operands[0],
              module_[module_[instruction.blocks[ir::kElse]].instructions.back()].operands[0]};
    default: return {instruction.operands.begin(), instruction.operands.end()};
  }
}

std::set<ValueId> DataFlow::ancestors(ValueId id, const Filter& passes) const {
  std::set<ValueId> found{id};
  for (std::vector<ValueId> open{id}; !open.empty();) {
    const ValueId next = open.back();
    open.pop_back();
    if (passes && !passes(next)) continue;
    for (const ValueId input : inputsOf(next)) {
      if (found.insert(input).second) open.push_back(input);
    }
  }
  return found;
}

ValueId DataFlow::definition(ValueId id) const {
  // The bound is for variables that are copied into each other.
  for (uint32_t steps = 0; steps < 64; ++steps) {
    const ir::Instruction& instruction = module_[id];
    const bool readsAll = instruction.op == Op::Load &&
                          instruction.operands[0] == ir::rootOf(module_, instruction.operands[0]);
    if (!readsAll && instruction.op != Op::Let && instruction.op != Op::Parameter &&
        instruction.op != Op::Call && instruction.op != Op::Construct) {
      break;
    }
    const std::vector<ValueId> inputs = inputsOf(id);
    if (inputs.size() != 1) break;
    id = inputs[0];
  }
  return id;
}

}  // namespace matiz::analysis
