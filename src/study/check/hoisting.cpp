// Fragment work that the vertex stage or the host could do. The plan is that of `optimize`, and the
// simulator says what it is worth.

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/quantities.hpp"
#include "ir/walk.hpp"
#include "study/check/rules.hpp"
#include "transform/hoist/plan.hpp"

namespace matiz::study::check {
namespace {

using ir::ValueId;
namespace hoist = transform::hoist;

/// With fewer fragments than this for each vertex, little is won, or the vertices cost more.
constexpr double kFewestFragmentsAVertex = 4;
/// For each fragment. Less than this is about what the new varying costs.
constexpr double kLeastHoistedOperations = 12;
constexpr double kLeastHoistedShare = 0.05;
/// A product with a mat4 alone showed no gain on a GPU, so it is no more than a note.
constexpr double kGraveHoistedOperations = 40;
constexpr double kGraveHoistedShare = 0.15;

/// The work that one line could shed.
struct Hoistable {
  ValueId dearest;
  double dearestOperations = 0;
  double operations = 0;
  bool isAffine = false;
  ValueId result;  ///< What the fragment stage would be handed.
};

/// By instruction, the operations that the plan takes away. Those of a function that no longer
/// runs at all count at its calls.
std::map<ValueId, double> removedWork(Stage& stage, const hoist::Plan& plan) {
  const ir::Module& module = stage.module;
  const analysis::Slice remaining = hoist::remainingSlice(module, stage.entry, plan);
  std::set<ValueId> sites;
  for (const hoist::Site& site : plan.sites) sites.insert(site.id);
  std::map<ValueId, double> removed;
  for (const ir::FunctionId function : ir::reachableFunctions(module, stage.entry.function)) {
    std::map<ValueId, double> own;
    bool stillRuns = function == stage.entry.function;
    ir::walk(module, module[function].body, [&](ValueId id) {
      stillRuns = stillRuns || remaining.contains(id);
      if (stage.live.contains(id) && (!remaining.contains(id) || sites.contains(id))) {
        own[id] = stage.nested.own(id).operations;
      }
    });
    if (stillRuns) removed.merge(own);
  }
  return removed;
}

std::vector<Hoistable> hoistableByLine(Stage& stage, const hoist::Plan& plan) {
  std::map<ValueId, double> removed = removedWork(stage, plan);
  std::map<std::pair<std::string, uint32_t>, Hoistable> byLine;
  for (const hoist::Site& site : plan.sites) {
    const analysis::Slice behind = stage.sliceBehind(site.id);
    Hoistable own{.dearest = site.id, .result = site.id};
    std::erase_if(removed, [&](const auto& work) {
      const auto& [id, operations] = work;
      if (!behind.contains(id)) return false;
      own.operations += operations;
      if (operations > own.dearestOperations && stage.module[id].span) {
        own.dearest = id;
        own.dearestOperations = operations;
      }
      return true;
    });
    const Location place = stage.locate(own.dearest).value_or(Location{});
    Hoistable& line = byLine
                          .try_emplace({place.file, place.line},
                                       Hoistable{.dearest = own.dearest, .result = own.result})
                          .first->second;
    line.operations += own.operations;
    line.isAffine |= !stage.frequencies().of(site.id).isUniform();
  }
  std::vector<Hoistable> lines;
  lines.reserve(byLine.size());
  for (const auto& [place, line] : byLine) lines.push_back(line);
  std::ranges::stable_sort(lines, std::greater(), &Hoistable::operations);
  return lines;
}

class HoistCheck {
 public:
  HoistCheck(Inspection& inspection, const Pass& pass, Stage& stage)
      : inspection_(inspection), pass_(pass), stage_(stage) {}

  void run() {
    if (!isWorthSaying(stage_.counts.operations)) return;
    const hoist::Plan plan = hoist::makePlan(stage_.module, stage_.entry, stage_.frequencies(),
                                             {.freeVaryings = freeVaryings()});
    const std::vector<Hoistable> lines = hoistableByLine(stage_, plan);
    const auto small = std::ranges::find_if(
        lines, [&](const Hoistable& line) { return !isWorthSaying(line.operations); });
    for (auto line = lines.begin(); line != small; ++line) report({line, 1});
    // Many small ones can add up.
    if (small != lines.end()) report({small, lines.end()});
  }

 private:
  uint32_t freeVaryings() const {
    const auto taken = std::ranges::count_if(stage_.entry.inputs, [&](ir::GlobalId id) {
      return stage_.module[id].io.builtin == ir::BuiltinValue::None &&
             stage_.live.contains(stage_.module[id].value);
    });
    return hoist::kMostVaryings - std::min<uint32_t>(taken, hoist::kMostVaryings);
  }

  double each(double operations) const { return operations / stage_.counts.lanes; }

  bool isWorthSaying(double operations) const {
    return each(operations) >= kLeastHoistedOperations &&
           pass_.operations(operations).share >= kLeastHoistedShare;
  }

  void report(std::span<const Hoistable> lines) {
    const Hoistable& first = lines.front();
    double operations = 0;
    bool isAffine = false;
    Claim claim{.site = {stage_, first.dearest}};
    for (const Hoistable& line : lines) {
      operations += line.operations;
      isAffine |= line.isAffine;
      if (&line != &first) claim.related.push_back({"more such work", stage_.locate(line.dearest)});
    }
    if (!isWorthSaying(operations) || !claim.site.range) return;
    if (stage_.lineOf(first.result) != stage_.lineOf(first.dearest)) {
      claim.related.insert(claim.related.begin(),
                           {"its result is needed here", stage_.locate(first.result)});
    }
    claim.cost = pass_.operations(operations);
    const bool isGrave =
        each(operations) >= kGraveHoistedOperations && claim.cost.share >= kGraveHoistedShare;
    claim.severity = isGrave ? Severity::Warning : Severity::Note;
    claim.message = fmt::format(
        "Each fragment spends {:.0f} operations, here{}, on work that {}.", each(operations),
        lines.size() > 1 ? " and on " + counted(lines.size() - 1, "more line") : "",
        isAffine ? "is uniform, or affine in its varyings" : "depends on uniforms alone");
    claim.fix = fmt::format("Compute it {}. 'matiz optimize' does that, and measures the gain.",
                            isAffine ? "in the vertex stage, and pass it as a varying"
                                     : "on the host, or in the vertex stage for a flat varying");
    inspection_.add(kHoistableWork, pass_, std::move(claim));
  }

  Inspection& inspection_;
  const Pass& pass_;
  Stage& stage_;
};

}  // namespace

void checkHoisting(Inspection& inspection, Pass& pass) {
  for (Stage& stage : pass.stages) {
    if (stage.is(ir::Stage::Fragment) && stage.counts.lanes != 0 && Site::entryOf(&stage).range &&
        stage.work.fragments >= kFewestFragmentsAVertex * stage.work.vertexInvocations) {
      HoistCheck(inspection, pass, stage).run();
    }
  }
}

}  // namespace matiz::study::check
