// Fragment work that the vertex stage or the host could do. The plan is that of `optimize`, and the
// simulator says what it is worth.

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "ir/walk.hpp"
#include "study/check/rules.hpp"
#include "transform/hoist/plan.hpp"

namespace matiz::study::check {
namespace {

using ir::ValueId;
namespace hoist = transform::hoist;

/// With fewer fragments than this for each vertex, little is won, or the vertices cost more.
constexpr double kFewestFragmentsAVertex = 4;

/// Operations for each fragment, and their share of the pass's.
struct Threshold {
  double each = 0;
  double share = 0;
};

/// Scaling the fragment's position, as nearly every shader does, stays below these.
constexpr Threshold kWorthSaying{24, 0.1};
constexpr Threshold kMostOfTheShader{12, 0.5};
/// A product with a mat4 alone showed no gain on a GPU, so it is no more than a note.
constexpr Threshold kGraveHoisting{40, 0.2};
constexpr size_t kMostHoistedLines = 6;

/// The work that one line could shed.
struct Hoistable {
  double operations = 0;
  /// The dearest of the values that the fragment stage would be handed, and its dearest step.
  ValueId result;
  double resultOperations = 0;
  bool isAffine = false;  ///< In most of its work.
  ValueId dearest;
  double dearestOperations = 0;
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

struct SlicedSite {
  ValueId id;
  analysis::Slice behind;
  size_t steps = 0;
};

/// A slice also holds what decides whether its site runs, which may be another site's work. So the
/// smaller come first, and claim their own.
std::vector<SlicedSite> sitesInOrder(const Stage& stage, const hoist::Plan& plan,
                                     const std::map<ValueId, double>& removed) {
  std::vector<SlicedSite> sites;
  sites.reserve(plan.sites.size());
  for (const hoist::Site& site : plan.sites) {
    SlicedSite& sliced = sites.emplace_back(SlicedSite{site.id, stage.sliceBehind(site.id)});
    for (const auto& [id, operations] : removed) sliced.steps += sliced.behind.contains(id) ? 1 : 0;
  }
  std::ranges::stable_sort(sites, {}, &SlicedSite::steps);
  return sites;
}

std::vector<Hoistable> hoistableByLine(Stage& stage, const hoist::Plan& plan) {
  std::map<ValueId, double> removed = removedWork(stage, plan);
  std::map<std::pair<std::string, uint32_t>, Hoistable> byLine;
  for (const SlicedSite& site : sitesInOrder(stage, plan, removed)) {
    const analysis::Slice& behind = site.behind;
    Hoistable own{.result = site.id, .dearest = site.id};
    double affineOperations = 0;
    std::erase_if(removed, [&](const auto& work) {
      const auto& [id, operations] = work;
      if (!behind.contains(id)) return false;
      own.operations += operations;
      if (!stage.frequencies().of(id).isUniform()) affineOperations += operations;
      if (operations > own.dearestOperations && stage.module[id].span) {
        own.dearest = id;
        own.dearestOperations = operations;
      }
      return true;
    });
    own.isAffine = 2 * affineOperations > own.operations;
    own.resultOperations = own.operations;
    const Location place = stage.locate(own.dearest).value_or(Location{});
    Hoistable& line = byLine[{place.file, place.line}];
    own.operations += line.operations;
    if (!line.result || own.resultOperations > line.resultOperations) line = own;
    line.operations = own.operations;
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
    if (!lines.empty()) report(lines);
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

  bool reaches(double operations, Threshold threshold) const {
    return each(operations) >= threshold.each &&
           pass_.operations(operations).share >= threshold.share;
  }

  bool isWorthSaying(double operations) const {
    return reaches(operations, kWorthSaying) || reaches(operations, kMostOfTheShader);
  }

  /// One finding for the stage, at its dearest line: the lines share a fix, and their varyings.
  void report(std::span<const Hoistable> lines) {
    const Hoistable& first = lines.front();
    double operations = 0;
    for (const Hoistable& line : lines) operations += line.operations;
    if (!isWorthSaying(operations)) return;
    const bool isAffine = first.isAffine;
    Claim claim{
        .severity = reaches(operations, kGraveHoisting) ? Severity::Warning : Severity::Note,
        .site = {stage_, first.dearest},
        .cost = pass_.operations(operations)};
    claim.message = fmt::format(
        "Each fragment takes {:.0f} operations to get {}, and {} {}.", each(first.resultOperations),
        stage_.lineOf(first.result) == stage_.lineOf(first.dearest)
            ? stage_.quote(first.result)
            : fmt::format("{} of line {}", stage_.quote(first.result), stage_.lineOf(first.result)),
        isAffine || stage_.frequencies().of(first.result).isUniform() ? "the result"
                                                                      : "most of that work",
        isAffine ? "is affine in its varyings" : "depends on uniforms alone");
    if (each(operations - first.resultOperations) >= 1) {
      claim.message += fmt::format(" Other such work takes {:.0f} more.",
                                   each(operations - first.resultOperations));
    }
    for (const Hoistable& line :
         lines.first(std::min(lines.size(), kMostHoistedLines)).subspan(1)) {
      if (each(line.operations) < 1) break;
      claim.related.push_back({fmt::format("{:.0f} operations, {}", each(line.operations),
                                           line.isAffine ? "affine" : "uniform"),
                               stage_.locate(line.dearest)});
    }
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
    if (stage.is(ir::Stage::Fragment) && stage.counts.lanes != 0 && stage.hasSource &&
        stage.work.fragments >= kFewestFragmentsAVertex * stage.work.vertexInvocations) {
      HoistCheck(inspection, pass, stage).run();
    }
  }
}

}  // namespace matiz::study::check
