#include "analysis/static_cost.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "analysis/loop_bounds.hpp"
#include "analysis/op_cost.hpp"
#include "analysis/slice.hpp"
#include "ir/evaluate.hpp"
#include "ir/walk.hpp"

namespace matiz::analysis {
namespace {

using namespace ir;

constexpr uint32_t kMostCountedRounds = 10'000;
constexpr double kReadOperations = 16;

struct RunCounter {
  RunCounter(const Module& module, const EntryPoint& entry)
      : module_(module), live_(liveSlice(module, entry)), folder_(module) {
    const std::vector<FunctionId> order = reachableFunctions(module, entry.function);
    calls[entry.function] = 1;
    for (auto function = order.rbegin(); function != order.rend(); ++function) {
      count(module[*function].body, calls[*function]);
    }
  }

  std::unordered_map<FunctionId, double> calls;
  std::unordered_map<ValueId, double> runsOf;

 private:
  void count(BlockId block, double runs) {
    for (const ValueId id : module_[block].instructions) {
      if (!live_.contains(id) || folder_.fold(id) != nullptr) continue;
      if (module_[id].op == Op::Call) calls[module_[id].callee()] += runs;
      runsOf[id] = runs;
      countNested(id, runs);
    }
  }

  void countNested(ValueId id, double runs) {
    const std::vector<BlockId>& blocks = module_[id].blocks;
    if (module_[id].op != Op::Loop) {
      for (const BlockId arm : blocks) count(arm, runs / static_cast<double>(blocks.size()));
      return;
    }
    const uint32_t rounds = countedRounds(module_, id, kMostCountedRounds).value_or(kGuessedRounds);
    count(blocks[kSetup], runs);
    for (const LoopBlock part : {kTest, kBody, kStep}) count(blocks[part], runs * rounds);
  }

  const Module& module_;
  Slice live_;
  Folder folder_;
};

}  // namespace

StaticCost::StaticCost(const Module& module, const EntryPoint& entry) : module_(module) {
  RunCounter counter(module, entry);
  runs_ = std::move(counter.runsOf);
  for (const FunctionId function : reachableFunctions(module, entry.function)) {
    double sum = 0;
    walk(module, module[function].body, [&](ValueId id) { sum += of(id); });
    perCall_[function] = sum > 0 ? sum / counter.calls[function] : 0;
  }
  total_ = perCall_[entry.function];
}

double StaticCost::runs(ValueId id) const {
  const auto found = runs_.find(id);
  return found != runs_.end() ? found->second : 0;
}

double StaticCost::of(ValueId id) const {
  const OpCost own = costOf(module_, id);
  const double called = module_[id].op == Op::Call ? perCall_.at(module_[id].callee()) : 0;
  return runs(id) * (own.operations + (kReadOperations * own.reads) + called);
}

std::vector<LineCost> staticCostByLine(const Module& module, const EntryPoint& entry) {
  const RunCounter counter(module, entry);
  std::multimap<uint32_t, ValueId> byPosition;
  walkReachable(module, entry.function, [&](ValueId id) {
    const Span& span = module[id].span;
    if (span && counter.runsOf.contains(id)) byPosition.emplace(span.expansion.begin, id);
  });
  std::vector<LineCost> lines;
  uint32_t lineEnd = 0;
  for (const auto& [position, id] : byPosition) {
    if (position >= lineEnd) {
      lines.push_back({*module.sources.locate({position, position})});
      lineEnd = module.sources.endOfLine(position);
    }
    const OpCost once = costOf(module, id);
    lines.back().operations += counter.runsOf.at(id) * once.operations;
    lines.back().reads += counter.runsOf.at(id) * once.reads;
  }
  return lines;
}

}  // namespace matiz::analysis
