#include <algorithm>

#include <fmt/core.h>

#include "variant/rewrite/operands.hpp"
#include "variant/rewrite/proposers.hpp"
#include "variant/rewrite/shader/small_branch.hpp"

namespace matiz::variant::rewrite {
namespace {

/// The text of a float that is positive where the branch is taken, if it is on a threshold.
std::optional<std::string> distanceToEdge(const StageText& text, const SmallBranch& branch) {
  using enum ir::Op;
  const ir::Module& module = text.module();
  const ir::ValueId condition = module[branch.id].operands[0];
  const ir::Op op = module[condition].op;
  const bool isGreater = op == Greater || op == GreaterEqual;
  if (!isGreater && op != Less && op != LessEqual) return std::nullopt;
  const std::vector<Extent> sides = spelledOperands(text, condition);
  if (sides.empty() || module[module[condition].operands[0]].type != ir::kFloat)
    return std::nullopt;
  return fmt::format("({}) - ({})", text.textOf(sides[isGreater ? 0 : 1]),
                     text.textOf(sides[isGreater ? 1 : 0]));
}

/// A mix would pass a NaN through, and a derivative needs the whole quad.
bool canSoften(const StageText& text, const SmallBranch& branch) {
  const auto isFloat = [&](const Assignment& step) {
    return text.module()[step.type].scalar == ir::ScalarKind::Float;
  };
  const bool isOutermost = std::ranges::any_of(text.declarations(), [&](const Statement& function) {
    return &function == branch.place.outer;
  });
  return isOutermost && !branch.guarded && std::ranges::all_of(branch.ifTrue, isFloat) &&
         std::ranges::all_of(branch.ifFalse, isFloat);
}

}  // namespace

std::vector<Proposal> proposeSoftEdges(const Draft& draft, const Settings& settings) {
  const std::deque<StageText> stages = draft.shadingStages();
  const auto branches = findSmallBranches(draft, stages, settings);
  std::vector<Proposal> proposals;
  for (size_t stage = 0; stage < stages.size(); ++stage) {
    const StageText& text = stages[stage];
    if (text.shader().entry().stage != ir::Stage::Fragment) continue;
    Names taken = text.words();
    std::optional<Location> place;
    Change change{.summary = "hard edges are softened over one pixel, and need no branch"};
    for (const SmallBranch& branch : branches[stage]) {
      const std::optional<std::string> distance = distanceToEdge(text, branch);
      if (!distance || !canSoften(text, branch)) continue;
      const std::string edge = freshName("edge", taken);
      const std::string cover = freshName("cover", taken);
      const std::string ramp =
          fmt::format("smoothstep(-0.5, 0.5, {0} / max(fwidth({0}), 1e-6))", edge);
      const auto mix = [&](const std::string& no, const std::string& yes, ir::TypeId /*type*/) {
        return fmt::format("mix({}, {}, {})", no, yes, cover);
      };
      replaceBranch(text, branch,
                    text.style().let(edge, ir::kFloat, *distance) + '\n' +
                        text.style().let(cover, ir::kFloat, ramp) + '\n',
                    mix, change);
      if (!place) place = text.locate(branch.id);
    }
    if (text.style().isOldGlsl)
      change.notes = {"in WebGL 1, fwidth needs OES_standard_derivatives"};
    if (place && draft.accepts(change)) proposals.push_back({place, {std::move(change)}});
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
