#include "analysis/idle_depth.hpp"

#include <algorithm>

#include "frame/passes.hpp"
#include "transform/entry_point.hpp"
#include "variant/rewrite/passes/front_to_back.hpp"
#include "variant/rewrite/proposers.hpp"
#include "variant/rewrite/shader/outputs.hpp"
#include "variant/shader_uses.hpp"

namespace matiz::variant::rewrite {
namespace {

/// Drawn back to front, a pass gains from neither the early test nor a new order, only from both.
void addSortedRivals(const frame::Frame& frame, const frame::Shader& shader, Proposal& proposal) {
  for (const size_t step : frame::passSteps(frame)) {
    const auto isShader = [&](const ShaderUse& use) { return *use.shader == shader; };
    if (std::ranges::none_of(shaderUses(frame, frame.steps[step]), isShader)) continue;
    std::vector<Change> orders = frontToBackOrders(frame, step);
    if (orders.empty()) continue;
    Change& both = orders.front();
    both.summary = proposal.changes[0].summary + ", and " + both.summary;
    both.edits = proposal.changes[0].edits;
    proposal.changes.push_back(std::move(both));
  }
}

}  // namespace

std::vector<Proposal> proposeIdleDepth(const Draft& draft, const Settings& /*settings*/) {
  std::vector<Proposal> proposals;
  for (const StageText& text : draft.shadingStages()) {
    const ir::GlobalId depth = transform::findBuiltin(text.module(), text.shader().entry().outputs,
                                                      ir::BuiltinValue::FragDepth);
    const ir::ValueId write =
        depth ? analysis::findIdleDepthWrite(text.module(), text.shader().entry(), depth)
              : ir::ValueId();
    if (!write) continue;
    Change change{.summary =
                      "the shader no longer writes the depth that its fragment has anyway, "
                      "so hidden fragments can be rejected before they are shaded"};
    dropOutputs(text, {&depth, 1}, Declarations::Go, change.edits);
    Proposal& proposal = proposals.emplace_back(Proposal{text.locate(write)});
    if (!change.edits.empty() && draft.accepts(change)) {
      proposal.changes.push_back(std::move(change));
      addSortedRivals(draft.frame(), text.shader(), proposal);
    } else {
      proposal.refusal = "this depth write changes nothing, but other code shares its text";
    }
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
