#include "scene/adjust/adjustment.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "frame/image.hpp"
#include "scene/adjust/meshes.hpp"

namespace matiz::scene {
namespace {

void requireBelow(const std::vector<uint32_t>& indices, size_t count, std::string_view what) {
  for (const uint32_t index : indices) {
    if (index >= count)
      throw inputError("the pass has {} {}, so there is no number {}", count, what, index);
  }
}

void reorderDraws(frame::RenderPass& pass, const std::vector<uint32_t>& order) {
  requireBelow(order, pass.draws.size(), "draws");
  if (order.size() != pass.draws.size() ||
      std::set(order.begin(), order.end()).size() != order.size()) {
    throw inputError("the order must have each of the pass's {} draws once", pass.draws.size());
  }
  std::vector<frame::Draw> draws(order.size());
  std::ranges::transform(order, draws.begin(),
                         [&](uint32_t index) { return std::move(pass.draws[index]); });
  pass.draws = std::move(draws);
}

void discardAttachments(frame::RenderPass& pass, const std::vector<uint32_t>& indices) {
  requireBelow(indices, pass.colors.size() + (pass.depth ? 1 : 0), "attachments");
  for (const uint32_t index : indices) {
    if (index < pass.colors.size()) {
      pass.colors[index].store = frame::StoreOp::Discard;
    } else {
      pass.depth->store = pass.depth->stencilStore = frame::StoreOp::Discard;
    }
  }
}

void dropTargets(frame::Frame& frame, frame::RenderPass& pass,
                 const std::vector<uint32_t>& indices) {
  requireBelow(indices, pass.colors.size(), "colour targets");
  discardAttachments(pass, indices);
  for (const uint32_t index : indices) pass.colors[index].resolve.reset();
  std::set<frame::RenderPipelineId> pipelines;
  for (const frame::Draw& draw : pass.draws) pipelines.insert(draw.pipeline);
  for (const frame::RenderPipelineId id : pipelines) {
    std::vector<frame::ColorState>& colors = frame.renderPipelines[id].colors;
    colors.resize(pass.colors.size());
    for (const uint32_t index : indices) colors[index] = {.writeMask = 0};
  }
}

void changeFormat(frame::Frame& frame, frame::TextureId first, ir::TextureFormat format) {
  for (const frame::TextureId id : texturesOfOneFormat(frame, first)) {
    frame::Texture& texture = frame.textures[id];
    for (frame::SharedBytes& level : texture.contents) {
      if (level) level = frame::share(frame::convertTexels(*level, texture.format, format));
    }
    texture.format = format;
  }
}

}  // namespace

void adjust(frame::Frame& frame, const Adjustment& adjustment) {
  using Kind = Adjustment::Kind;
  if (adjustment.kind == Kind::Format)
    return changeFormat(frame, adjustment.texture, adjustment.format);
  auto* pass = std::get_if<frame::RenderPass>(&frame.steps.at(adjustment.step));
  if (pass == nullptr) throw inputError("only a render pass can be adjusted");
  switch (adjustment.kind) {
    case Kind::DrawOrder: return reorderDraws(*pass, adjustment.indices);
    case Kind::DiscardSamples: return discardAttachments(*pass, adjustment.indices);
    case Kind::DropTarget: return dropTargets(frame, *pass, adjustment.indices);
    case Kind::Simplify:
      requireBelow(adjustment.indices, pass->draws.size(), "draws");
      return simplifyMeshes(frame, adjustment.step, adjustment.indices, adjustment.share);
    default: return optimizeMeshes(frame, adjustment.step, adjustment.memo.get());
  }
}

std::set<frame::TextureId> texturesOfOneFormat(const frame::Frame& frame, frame::TextureId id) {
  std::vector<std::pair<frame::TextureId, frame::TextureId>> links;
  for (const frame::Step& step : frame.steps) {
    if (const auto* copy = std::get_if<frame::TextureCopy>(&step))
      links.emplace_back(copy->from.texture, copy->to.texture);
    const auto* pass = std::get_if<frame::RenderPass>(&step);
    for (size_t i = 0; pass != nullptr && i < pass->colors.size(); ++i) {
      const frame::ColorAttachment& color = pass->colors[i];
      if (color.resolve) links.emplace_back(color.view.texture, color.resolve->texture);
    }
  }
  std::set<frame::TextureId> linked{id};
  for (size_t known = 0; std::exchange(known, linked.size()) != linked.size();) {
    for (const auto& [from, to] : links) {
      if (linked.contains(from) || linked.contains(to)) linked.insert({from, to});
    }
  }
  return linked;
}

}  // namespace matiz::scene
