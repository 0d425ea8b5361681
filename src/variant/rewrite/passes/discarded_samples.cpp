#include <fmt/core.h>

#include "frame/passes.hpp"
#include "frame/usage.hpp"
#include "variant/rewrite/proposers.hpp"

namespace matiz::variant::rewrite {
namespace {

/// Whether any step reads what the one at `step` leaves in a texture, in this frame or the next.
bool isReadAfter(const frame::Frame& frame, size_t step, frame::TextureId id) {
  for (size_t ahead = 1; ahead <= frame.steps.size(); ++ahead) {
    bool isReplaced = false;
    for (const auto& use :
         frame::usageOf(frame, frame.steps[(step + ahead) % frame.steps.size()]).textures) {
      if (use.id == id && use.reads) return true;
      isReplaced |= use.id == id && use.replaces;
    }
    if (isReplaced) break;
  }
  return false;
}

}  // namespace

std::vector<Proposal> proposeDiscardedSamples(const Draft& draft, const Settings& /*settings*/) {
  const frame::Frame& frame = draft.frame();
  std::vector<Proposal> proposals;
  for (const size_t step : frame::passSteps(frame)) {
    const auto* pass = std::get_if<frame::RenderPass>(&frame.steps[step]);
    if (pass == nullptr || frame::targetOf(frame, *pass).samples == 1) continue;
    Change change{.summary = fmt::format("'{}' discards the samples that nothing reads",
                                         frame::passName(frame, step)),
                  .notes = {"set storeOp to 'discard'; a tile-based GPU gains most"},
                  .adjustment = scene::Adjustment{.kind = scene::Adjustment::Kind::DiscardSamples,
                                                  .step = step}};
    const auto consider = [&](const auto& attachment, size_t index) {
      if (attachment.store == frame::StoreOp::Discard ||
          isReadAfter(frame, step, attachment.view.texture))
        return;
      change.adjustment->indices.push_back(static_cast<uint32_t>(index));
      change.details.push_back(frame.textures[attachment.view.texture].name);
    };
    for (size_t i = 0; i < pass->colors.size(); ++i) {
      if (pass->colors[i].resolve) consider(pass->colors[i], i);
    }
    if (pass->depth && !pass->depth->readOnly) consider(*pass->depth, pass->colors.size());
    if (!change.details.empty()) proposals.push_back({.changes = {std::move(change)}});
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
