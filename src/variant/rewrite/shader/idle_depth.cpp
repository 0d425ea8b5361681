#include <algorithm>

#include "analysis/slice.hpp"
#include "ir/walk.hpp"
#include "transform/entry_point.hpp"
#include "variant/rewrite/proposers.hpp"
#include "variant/rewrite/shader/outputs.hpp"

namespace matiz::variant::rewrite {
namespace {

/// What `id` is another name for, through lets and variables that are set once.
ir::ValueId originalOf(const StageText& text, ir::ValueId id) {
  const ir::Module& module = text.module();
  for (;;) {
    const ir::ValueId named = module[id].op == ir::Op::Load ? module[id].operands[0] : id;
    bool isFixed = module[named].op == ir::Op::Let ||
                   (module[named].op == ir::Op::Variable && !module[named].operands.empty());
    if (!isFixed) return id;
    if (named != id) {
      ir::walk(module, module[text.functionOf(named)].body, [&](ir::ValueId user) {
        for (const ir::ValueId operand : module[user].operands) {
          isFixed = isFixed && (operand != named || module[user].op == ir::Op::Load);
        }
      });
    }
    if (!isFixed) return id;
    id = module[named].operands[0];
  }
}

bool isOwnDepth(const StageText& text, ir::ValueId id) {
  const ir::Module& module = text.module();
  const ir::Instruction& component = module[originalOf(text, id)];
  if (component.op != ir::Op::Swizzle || component.swizzle() != ir::Swizzle{2}) return false;
  const ir::Instruction& load = module[originalOf(text, component.operands[0])];
  return load.op == ir::Op::Load && module[load.operands[0]].op == ir::Op::Global &&
         module[module[load.operands[0]].global()].io.builtin == ir::BuiltinValue::FragCoord;
}

/// One of the writes of `depth`, if they all give it the value that it has anyway.
ir::ValueId findIdleWrite(const StageText& text, ir::GlobalId depth) {
  const ir::Module& module = text.module();
  const analysis::Slice live = analysis::liveSlice(module, text.shader().entry());
  ir::ValueId write;
  bool areIdle = true;
  ir::walkReachable(module, text.shader().entry().function, [&](ir::ValueId id) {
    const ir::Operands& operands = module[id].operands;
    if (!live.contains(id) || std::ranges::count(operands, module[depth].value) == 0) return;
    areIdle = areIdle && module[id].op == ir::Op::Store && isOwnDepth(text, operands[1]);
    write = id;
  });
  return areIdle ? write : ir::ValueId();
}

/// Drawn back to front, a pass gains from neither the early test nor a new order, only from both.
void addSortedRivals(const Draft& draft, const Settings& settings, const frame::Shader& shader,
                     Proposal& proposal) {
  const frame::Frame& frame = draft.frame();
  const auto runsShader = [&](const frame::Draw& draw) {
    return frame.renderPipelines[draw.pipeline].fragment == shader;
  };
  for (const Proposal& sorting : proposeFrontToBack(draft, settings)) {
    const Change& order = sorting.changes[0];
    const auto& pass = std::get<frame::RenderPass>(frame.steps[order.adjustment->step]);
    if (std::ranges::none_of(pass.draws, runsShader)) continue;
    Change both = proposal.changes[0];
    both.summary += ", and " + order.summary;
    both.notes = order.notes;
    both.adjustment = order.adjustment;
    proposal.changes.push_back(std::move(both));
  }
}

}  // namespace

std::vector<Proposal> proposeIdleDepth(const Draft& draft, const Settings& settings) {
  std::vector<Proposal> proposals;
  for (const StageText& text : draft.shadingStages()) {
    const ir::GlobalId depth = transform::findBuiltin(text.module(), text.shader().entry().outputs,
                                                      ir::BuiltinValue::FragDepth);
    const ir::ValueId write = depth ? findIdleWrite(text, depth) : ir::ValueId();
    if (!write) continue;
    Change change{.summary =
                      "the shader no longer writes the depth that its fragment has anyway, "
                      "so hidden fragments can be rejected before they are shaded"};
    dropOutputs(text, {&depth, 1}, Declarations::Go, change.edits);
    Proposal& proposal = proposals.emplace_back(Proposal{text.locate(write)});
    if (!change.edits.empty() && draft.accepts(change)) {
      proposal.changes.push_back(std::move(change));
      addSortedRivals(draft, settings, text.shader(), proposal);
    } else {
      proposal.refusal = "this depth write changes nothing, but other code shares its text";
    }
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
