#include "study/nested_work.hpp"

#include <algorithm>

#include "analysis/op_cost.hpp"

namespace matiz::study {

NestedWork::NestedWork(const sim::ShaderCounts& counts)
    : module_(*counts.shader.module), counts_(counts.instructions) {
  for (uint32_t i = 0; i < counts_.size(); ++i) {
    const ir::Instruction& instruction = module_[ir::ValueId{i}];
    if (instruction.op != ir::Op::Call) continue;
    calls_[instruction.callee()].lanes += counts_[i].lanes;
    calls_[instruction.callee()].waves += counts_[i].waves;
  }
}

NestedWork::Sum NestedWork::own(ir::ValueId id) {
  const sim::InstructionCounts& ran = counts_[id.index];
  Sum sum;
  sum.add({static_cast<double>(ran.lanes), static_cast<double>(ran.maskedLanes)},
          analysis::costOf(module_, id).operations);
  if (module_[id].op == ir::Op::Call && ran.waves != 0) sum.add(ofCall(module_[id], ran));
  return sum;
}

NestedWork::Sum NestedWork::inside(ir::ValueId id) {
  Sum sum;
  for (const ir::BlockId block : module_[id].blocks) sum.add(of(block));
  return sum;
}

NestedWork::Sum NestedWork::of(ir::BlockId block) {
  if (const auto known = sums_.find(block); known != sums_.end()) return known->second;
  Sum sum;
  for (const ir::ValueId id : module_[block].instructions) {
    sum.add(own(id));
    sum.add(inside(id));
  }
  return sums_[block] = sum;
}

/// A call takes its waves' share of all lanes in the function, and its own lanes' of the active.
NestedWork::Sum NestedWork::ofCall(const ir::Instruction& call, const sim::InstructionCounts& ran) {
  const Sum all = of(module_[call.callee()].body);
  const sim::InstructionCounts& calls = calls_[call.callee()];
  const double slots = (all.operations + all.lost) * ran.waves / calls.waves;
  const double active = all.operations * ran.lanes / calls.lanes;
  return {active, std::max(slots - active, 0.0)};
}

}  // namespace matiz::study
