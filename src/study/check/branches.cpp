#include "study/check/branches.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "base/quantities.hpp"
#include "ir/walk.hpp"
#include "study/check/guesses.hpp"
#include "study/check/rules.hpp"

namespace matiz::study::check {
namespace {

using ir::Op;
using ir::ValueId;

constexpr double kMostCoherentSplit = 0.25;
/// Of all the arithmetic that the pass's waves ran, whether their lanes took part or not.
constexpr double kLeastLoss = 0.05;
constexpr double kGraveLoss = 0.15;
/// A driver turns smaller arms into selects by itself.
constexpr double kLeastLossAnInvocation = 4;
/// The corners of a few quads may well disagree.
constexpr uint64_t kFewestVertices = 256;

bool isDivergent(uint64_t divergentWaves, uint64_t waves) {
  return divergentWaves > kMostCoherentSplit * waves;
}

bool isUniformBranch(Stage& stage, ValueId id) {
  const ir::Instruction& branch = stage.module[id];
  return stage.ran(id).divergentWaves == 0 &&
         stage.frequencies().of(branch.op == Op::Loop ? id : branch.operands[0]).isUniform();
}

double occupancy(const sim::InstructionCounts& ran) {
  return static_cast<double>(ran.lanes) / static_cast<double>(ran.lanes + ran.maskedLanes);
}

/// The operations that lanes sat out because of this branch, and not one around or inside it.
/// `rest` follows it in its block.
double lossAt(Stage& stage, ValueId id, std::span<const ValueId> rest) {
  const ir::Module& module = stage.module;
  const auto lossIn = [&](std::span<const ValueId> instructions) {
    const sim::InstructionCounts first = stage.ran(instructions);
    if (first.waves == 0) return 0.0;
    NestedWork::Sum sum;
    for (const ValueId each : instructions) {
      sum.add(stage.nested.own(each));
      sum.add(stage.nested.inside(each));
    }
    const double idle = std::max(occupancy(stage.ran(id)) - occupancy(first), 0.0);
    return std::min((sum.operations + sum.lost) * idle, sum.lost);
  };
  double loss = 0;
  bool skipsRest = false;
  for (const ir::BlockId block : module[id].blocks) {
    const std::vector<ValueId>& arm = module[block].instructions;
    loss += lossIn(arm);
    // What a Break skips is its loop's loss.
    skipsRest |= std::ranges::any_of(arm, [&](ValueId each) {
      const Op op = module[each].op;
      return op == Op::Return || op == Op::Continue || op == Op::Discard;
    });
  }
  return loss + (skipsRest && module[id].op != Op::Loop ? lossIn(rest) : 0);
}

std::string_view fixForDivergence(const Stage& stage, ValueId id) {
  const ir::Instruction& branch = stage.module[id];
  if (branch.op == Op::Loop) {
    return "A wave runs as long as its slowest lane. Lower the most rounds that a lane can need, "
           "or give neighbours work of like length.";
  }
  return "Let neighbours agree: decide for each block of pixels, draw or workgroup, and move what "
         "the arms share out of them. A select would run both arms everywhere.";
}

void checkBlock(Inspection& inspection, const Pass& pass, Stage& stage, ir::BlockId block) {
  const std::span<const ValueId> list = stage.module[block].instructions;
  const double slots = pass.work().operations + pass.count.lostOperations;
  for (size_t i = 0; i < list.size(); ++i) {
    const ValueId id = list[i];
    const ir::Instruction& branch = stage.module[id];
    for (const ir::BlockId nested : branch.blocks) checkBlock(inspection, pass, stage, nested);
    const sim::InstructionCounts& ran = stage.ran(id);
    if (!branch.span || !isDivergent(ran.divergentWaves, ran.waves)) continue;
    const double loss = lossAt(stage, id, list.subspan(i + 1));
    if (loss < kLeastLoss * slots || loss < kLeastLossAnInvocation * stage.counts.lanes) continue;
    const std::string what = branch.op == Op::Loop
                                 ? "This loop is divergent: its lanes run unequal rounds"
                                 : fmt::format("This branch is divergent: lanes disagree on {}",
                                               stage.quote(branch.operands[0]));
    inspection.add(
        kDivergentBranch, pass,
        {.severity = loss >= kGraveLoss * slots ? Severity::Warning : Severity::Note,
         .site = {stage, id},
         .message = fmt::format(
             "{} in {} of the waves, and for that they sit out {} of the pass's arithmetic.", what,
             percent(ran.divergentWaves, ran.waves), percent(loss, slots)),
         .fix = std::string(fixForDivergence(stage, id)),
         .cost = {"lost_operations", loss, loss / pass.count.lostOperations},
         .guess = guessBehind(inspection.scene, pass, stage, id, Guessed::Contents)});
  }
}

}  // namespace

std::string_view name(Coherence coherence) {
  constexpr std::string_view kNames[] = {"uniform", "coherent", "divergent"};
  return kNames[static_cast<size_t>(coherence)];
}

std::vector<Branch> classifyBranches(const frame::Frame& frame, const Count& count) {
  std::vector<Branch> branches;
  for (const PassCount& counted : count.passes) {
    Pass pass(frame, counted);
    std::map<std::tuple<std::string, uint32_t, uint32_t, uint32_t>, Branch> byPlace;
    for (Stage& stage : pass.stages) {
      if (!stage.hasSource) continue;
      for (const ValueId id : stage.instructions) {
        const Range range = stage.module[id].span.expansion;
        const sim::InstructionCounts& ran = stage.ran(id);
        if (stage.module[id].blocks.empty() || !range || ran.waves == 0) continue;
        const Location at = *stage.locate(id);
        Branch& branch = byPlace
                             .try_emplace({at.file, at.line, at.column, range.end - range.begin},
                                          Branch{at, pass.name()})
                             .first->second;
        branch.waves += ran.waves;
        branch.divergentWaves += ran.divergentWaves;
        if (!isUniformBranch(stage, id)) branch.coherence = Coherence::Coherent;
      }
    }
    for (auto& [place, branch] : byPlace) {
      if (isDivergent(branch.divergentWaves, branch.waves)) branch.coherence = Coherence::Divergent;
      branches.push_back(std::move(branch));
    }
  }
  return branches;
}

void checkBranches(Inspection& inspection, Pass& pass) {
  if (hasGuessedInstances(inspection.scene, pass)) return;
  for (Stage& stage : pass.stages) {
    if (!stage.hasSource || (stage.is(ir::Stage::Vertex) && stage.counts.lanes < kFewestVertices))
      continue;
    for (const ir::FunctionId function :
         ir::reachableFunctions(stage.module, stage.entry.function)) {
      checkBlock(inspection, pass, stage, stage.module[function].body);
    }
  }
}

}  // namespace matiz::study::check
