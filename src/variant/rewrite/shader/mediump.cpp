#include <algorithm>

#include <fmt/core.h>

#include "analysis/slice.hpp"
#include "ir/walk.hpp"
#include "transform/entry_point.hpp"
#include "variant/rewrite/proposers.hpp"

namespace matiz::variant::rewrite {
namespace {

/// All that leads to an address, a branch, the depth, or an operation that magnifies rounding.
analysis::Slice delicateSlice(const ir::Module& module, const ir::EntryPoint& entry) {
  analysis::SliceGoal goal{.isRoot = [&](ir::ValueId id) {
    using enum ir::Op;
    constexpr ir::Op kMagnifiers[] = {Sin, Cos, Tan, Fract, Floor, Mod, Step, Convert, Bitcast};
    return has(module[id].op, ir::kTexture | ir::kControl | ir::kUsesQuad) ||
           std::ranges::count(kMagnifiers, module[id].op) > 0;
  }};
  const ir::GlobalId depth =
      transform::findBuiltin(module, entry.outputs, ir::BuiltinValue::FragDepth);
  if (depth) goal.outputs = {depth};
  return analysis::slice(module, entry.function, goal);
}

Change lowerPrecision(const StageText& text, std::optional<Location>& place) {
  const ir::Module& module = text.module();
  const ir::EntryPoint& entry = text.shader().entry();
  const analysis::Slice delicate = delicateSlice(module, entry);
  const auto canLower = [&](ir::ValueId id) {
    return module[id].op != ir::Op::Variable ||
           (module[id].precision == ir::Precision::High && !delicate.contains(id));
  };
  Change change;
  std::set<const Statement*> seen;
  ir::walkReachable(module, entry.function, [&](ir::ValueId id) {
    const std::optional<Nesting> nesting =
        module[id].op == ir::Op::Variable ? text.statementOf(id) : std::nullopt;
    if (!nesting || !seen.insert(nesting->statement).second) return;
    const Token type = text.tokens()[nesting->statement->first];
    const Extent extent = text.extentOf(*nesting->statement);
    const bool isFloats =
        type.text == "float" || (type.text.starts_with("vec") && type.text.size() == 4);
    if (!isFloats ||
        !std::ranges::all_of(text.instructionsIn(text.functionOf(id), extent), canLower))
      return;
    change.edits.push_back(text.insert(type.begin, "mediump "));
    change.details.push_back(text.excerptOf(extent));
    if (!place) place = text.locate(id);
  });
  change.summary =
      fmt::format("{} of the declarations, which lead to no address or branch, become mediump",
                  change.edits.size());
  return change;
}

}  // namespace

std::vector<Proposal> proposeMediump(const Draft& draft, const Settings& settings) {
  std::vector<Proposal> proposals;
  for (const StageText& text : draft.shadingStages()) {
    if (text.isWgsl()) continue;
    Proposal proposal;
    Change change = lowerPrecision(text, proposal.place);
    if (change.edits.empty()) continue;
    if (settings.lowersMediump) {
      proposal.changes.push_back(std::move(change));
    } else {
      proposal.refusal =
          "unproved: this device ignores mediump, so it can show neither the gain nor the error";
    }
    proposals.push_back(std::move(proposal));
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
