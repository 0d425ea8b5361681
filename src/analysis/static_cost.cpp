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

constexpr uint32_t kUncountedRounds = 16;
constexpr uint32_t kMostCountedRounds = 10'000;

class CostCounter {
 public:
  CostCounter(const Module& module, const EntryPoint& entry)
      : module_(module), live_(liveSlice(module, entry)), folder_(module) {
    const std::vector<FunctionId> order = reachableFunctions(module, entry.function);
    calls_[entry.function] = 1;
    for (auto function = order.rbegin(); function != order.rend(); ++function) {
      count(module[*function].body, calls_[*function]);
    }
  }

  std::vector<LineCost> byLine() const {
    std::vector<LineCost> lines;
    uint32_t lineEnd = 0;
    for (const auto& [position, cost] : byPosition_) {
      // Finding a line takes a scan of its file, so it is done once for each line.
      if (position >= lineEnd) {
        lines.push_back({*module_.sources.locate({position, position})});
        const std::string_view rest = module_.sources.text({position, UINT32_MAX});
        lineEnd = position + std::min(rest.find_first_of("\r\n"), rest.size());
      }
      lines.back().operations += cost.operations;
      lines.back().reads += cost.reads;
    }
    return lines;
  }

 private:
  void count(BlockId block, double runs) {
    for (const ValueId id : module_[block].instructions) {
      const Instruction& instruction = module_[id];
      if (!live_.contains(id) || folder_.fold(id) != nullptr) continue;
      if (instruction.op == Op::Call) calls_[instruction.callee()] += runs;
      if (instruction.span) {
        LineCost& cost = byPosition_[instruction.span.expansion.begin];
        const OpCost once = costOf(module_, id);
        cost.operations += runs * once.operations;
        cost.reads += runs * once.reads;
      }
      countNested(id, runs);
    }
  }

  void countNested(ValueId id, double runs) {
    const std::vector<BlockId>& blocks = module_[id].blocks;
    if (module_[id].op != Op::Loop) {
      for (const BlockId arm : blocks) count(arm, runs / static_cast<double>(blocks.size()));
      return;
    }
    const uint32_t rounds =
        countedRounds(module_, id, kMostCountedRounds).value_or(kUncountedRounds);
    count(blocks[kSetup], runs);
    for (const LoopBlock part : {kTest, kBody, kStep}) count(blocks[part], runs * rounds);
  }

  const Module& module_;
  Slice live_;
  Folder folder_;
  std::unordered_map<FunctionId, double> calls_;
  std::map<uint32_t, LineCost> byPosition_;
};

}  // namespace

std::vector<LineCost> staticCostByLine(const Module& module, const EntryPoint& entry) {
  return CostCounter(module, entry).byLine();
}

}  // namespace matiz::analysis
