// Never a mix by a float: that passes a NaN through at weight 0.

#include <algorithm>

#include <fmt/core.h>

#include "analysis/effects.hpp"
#include "variant/rewrite/proposers.hpp"
#include "variant/rewrite/shader/small_branch.hpp"

namespace matiz::variant::rewrite {
namespace {

/// GLSL ES 3.00 selects floats alone, and 1.00 nothing.
bool canSelect(const StageText& text, const SmallBranch& branch) {
  const auto isFloat = [&](const Assignment& step) {
    return ir::isFloat(text.module()[step.type].scalar);
  };
  return text.isWgsl() || (!text.style().isOldGlsl && std::ranges::all_of(branch.ifTrue, isFloat) &&
                           std::ranges::all_of(branch.ifFalse, isFloat));
}

void addSelect(const StageText& text, const SmallBranch& branch, Names& taken, Change& change) {
  const ir::Module& module = text.module();
  const bool hasEffects =
      std::ranges::any_of(text.instructionsIn(text.functionOf(branch.id), branch.condition),
                          [&](ir::ValueId id) { return analysis::hasEffects(module, id); });
  const bool isUsedOnce = branch.isChoice() || branch.ifTrue.size() + branch.ifFalse.size() == 1;
  std::string condition(text.textOf(branch.condition));
  std::string first;
  if (hasEffects || !isUsedOnce) {
    const std::string name = freshName("isTaken", taken);
    first = text.style().let(name, ir::kBool, condition) + '\n';
    condition = name;
  }
  // Among arguments, WGSL takes `a < b, c > d` for a template.
  const auto argument = [](const std::string& value) {
    return value.find('>') == std::string::npos ? value : '(' + value + ')';
  };
  const auto select = [&](const std::string& no, const std::string& yes, ir::TypeId type) {
    if (text.isWgsl())
      return fmt::format("select({}, {}, {})", no, argument(yes), argument(condition));
    if (module[type].width == 1) return fmt::format("mix({}, {}, {})", no, yes, condition);
    return fmt::format("mix({}, {}, bvec{}({}))", no, yes, module[type].width, condition);
  };
  replaceBranch(text, branch, first, select, change);
}

}  // namespace

std::vector<Proposal> proposeSelects(const Draft& draft, const Settings& settings) {
  const std::deque<StageText> stages = draft.shadingStages();
  const auto branches = findSmallBranches(draft, stages, settings);
  std::vector<Proposal> proposals;
  for (size_t stage = 0; stage < stages.size(); ++stage) {
    const StageText& text = stages[stage];
    Names taken = text.words();
    // One alone is too small to time.
    Proposal all;
    Change change;
    for (const SmallBranch& branch : branches[stage]) {
      if (!canSelect(text, branch)) continue;
      if (branch.guarded) {
        const Extent operation = *text.extentOf(text.module()[branch.guarded].span);
        proposals.push_back(
            {.place = text.locate(branch.id),
             .refusal = fmt::format("the branch diverges, but '{}' may be undefined without it",
                                    text.excerptOf(operation))});
        continue;
      }
      if (!all.place) all.place = text.locate(branch.id);
      addSelect(text, branch, taken, change);
    }
    if (change.edits.empty()) continue;
    change.summary =
        change.edits.size() == 1
            ? "a small divergent branch becomes a select"
            : fmt::format("{} small divergent branches become selects", change.edits.size());
    all.changes.push_back(std::move(change));
    proposals.push_back(std::move(all));
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
