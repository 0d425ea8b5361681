// The output keeps its declaration, so that the others keep their locations.

#include <algorithm>

#include <fmt/core.h>

#include "frame/passes.hpp"
#include "frame/usage.hpp"
#include "variant/rewrite/proposers.hpp"
#include "variant/rewrite/shader/outputs.hpp"

namespace matiz::variant::rewrite {
namespace {

std::set<frame::TextureId> texturesRead(const frame::Frame& frame) {
  std::set<frame::TextureId> read{frame.output};
  for (const frame::Step& step : frame.steps) {
    for (const auto& use : frame::usageOf(frame, step).textures) {
      if (use.reads) read.insert(use.id);
    }
  }
  return read;
}

/// Whether a pass other than that at `step` has a fragment shader from this file.
bool runsElsewhere(const Draft& draft, const StageText& text, size_t step) {
  const frame::Frame& frame = draft.frame();
  for (size_t other = 0; other < frame.steps.size(); ++other) {
    const auto* pass = std::get_if<frame::RenderPass>(&frame.steps[other]);
    if (other == step || pass == nullptr) continue;
    for (const frame::Draw& draw : pass->draws) {
      const std::optional<frame::Shader>& fragment = frame.renderPipelines[draw.pipeline].fragment;
      const SourceFile* file = fragment ? draft.fileOf(*fragment) : nullptr;
      if (file != nullptr && file->name == text.file().name &&
          fragment->entry().name == text.shader().entry().name) {
        return true;
      }
    }
  }
  return false;
}

Proposal dropTarget(const Draft& draft, size_t step, uint32_t location) {
  const frame::Frame& frame = draft.frame();
  const auto& pass = std::get<frame::RenderPass>(frame.steps[step]);
  const frame::ColorAttachment& color = pass.colors[location];
  const std::string& target = frame.textures[color.resolve.value_or(color.view).texture].name;
  Proposal proposal;
  Change change{
      .summary = fmt::format("'{}' no longer writes '{}', which no pass reads",
                             frame::passName(frame, step), target),
      .notes = {"the target and its output can go altogether"},
      .adjustment = scene::Adjustment{
          .kind = scene::Adjustment::Kind::DropTarget, .step = step, .indices = {location}}};
  for (const StageText& text : draft.shadingStages()) {
    const bool isOfPass = std::ranges::any_of(pass.draws, [&](const frame::Draw& draw) {
      return frame.renderPipelines[draw.pipeline].fragment == text.shader();
    });
    if (!isOfPass || runsElsewhere(draft, text, step)) continue;
    for (const ir::GlobalId output : text.shader().entry().outputs) {
      const ir::Global& global = text.module()[output];
      if (global.io.builtin != ir::BuiltinValue::None || global.io.location != location) continue;
      proposal.place = text.locate(global.value);
      dropOutputs(text, {&output, 1}, Declarations::Stay, change.edits);
    }
  }
  if (draft.isExcerpt()) {
    proposal.refusal = fmt::format(
        "no pass of this frame reads '{}', which '{}' writes; if the next frame does not either, "
        "drop it",
        target, frame::passName(frame, step));
    return proposal;
  }
  if (!draft.accepts(change)) change.edits.clear();
  proposal.changes.push_back(std::move(change));
  return proposal;
}

}  // namespace

std::vector<Proposal> proposeUnusedOutputs(const Draft& draft, const Settings& /*settings*/) {
  const frame::Frame& frame = draft.frame();
  const std::vector<size_t> steps = frame::passSteps(frame);
  const std::set<frame::TextureId> read = texturesRead(frame);
  const auto isRead = [&](const frame::ColorAttachment& color) {
    return read.contains(color.view.texture) ||
           (color.resolve && read.contains(color.resolve->texture));
  };
  std::vector<Proposal> proposals;
  // All that the last pass writes is the frame's result, and so is a pass of which nothing is read.
  for (size_t i = 0; i + 1 < steps.size(); ++i) {
    const auto* pass = std::get_if<frame::RenderPass>(&frame.steps[steps[i]]);
    if (pass == nullptr || std::ranges::none_of(pass->colors, isRead)) continue;
    for (uint32_t location = 0; location < pass->colors.size(); ++location) {
      const frame::ColorAttachment& color = pass->colors[location];
      const bool isKept = color.store == frame::StoreOp::Store || color.resolve;
      if (isKept && !isRead(color)) proposals.push_back(dropTarget(draft, steps[i], location));
    }
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
