#include "variant/half_resolution.hpp"

#include <algorithm>
#include <set>

#include "frame/passes.hpp"
#include "frame/usage.hpp"
#include "transform/double_frag_coord.hpp"
#include "variant/reads.hpp"
#include "variant/shrink.hpp"

namespace matiz::variant {
namespace {

using namespace frame;

/// Where the frame does not say, a size of the whole, a half or a quarter of the screen's does.
bool followsScreen(const Frame& frame, TextureId id) {
  const Texture& texture = frame.textures[id];
  if (texture.followsScreen) return *texture.followsScreen;
  if (!frame.output || texture.dimension != ir::Dimension::D2) return false;
  const Extent screen = frame.textures[frame.output].size;
  for (uint32_t shift = 0; shift <= 2; ++shift) {
    const auto matches = [&](uint32_t side, uint32_t screenSide) {
      return side == screenSide >> shift || side == ((screenSide - 1) >> shift) + 1;
    };
    if (matches(texture.size.width, screen.width) && matches(texture.size.height, screen.height)) {
      return true;
    }
  }
  return false;
}

std::set<TextureId> texturesWhere(const Frame& frame, bool (*test)(const Use<Texture>&)) {
  std::set<TextureId> textures;
  for (const Use<Texture>& use : usageOf(frame, frame.steps.front()).textures) {
    if (test(use)) textures.insert(use.id);
  }
  return textures;
}

/// A compute shader with no picture at all is its own screen.
bool passFollowsScreen(const Frame& frame) {
  const auto targets = texturesWhere(
      frame, [](const Use<Texture>& use) { return use.writes || use.role == Role::Attachment; });
  return !frame.output ||
         std::ranges::any_of(targets, [&](TextureId id) { return followsScreen(frame, id); });
}

void halve(Draw& draw) {
  if (draw.viewport) {
    Viewport& viewport = *draw.viewport;
    for (float* side : {&viewport.x, &viewport.y, &viewport.width, &viewport.height}) *side /= 2;
  }
  if (draw.scissor) {
    Rect& scissor = *draw.scissor;
    for (uint32_t* side : {&scissor.x, &scissor.y, &scissor.width, &scissor.height}) *side /= 2;
  }
}

/// Invocations keep their ids, so they cover the smaller textures with no change to the shader.
Variant halveCompute(Frame frame) {
  bool changed = false;
  for (Dispatch& dispatch : std::get<ComputePass>(frame.steps.front()).dispatches) {
    if (dispatch.indirect) return NotApplicable{"the size of its dispatch comes from a buffer"};
    for (const size_t axis : {0, 1}) {
      changed = changed || dispatch.workgroups[axis] > 1;
      dispatch.workgroups[axis] = (dispatch.workgroups[axis] + 1) / 2;
    }
  }
  if (!changed) return NotApplicable{"the dispatch is one workgroup across"};
  auto textures = texturesWhere(frame, [](const Use<Texture>&) { return true; });
  std::erase_if(textures, [&](TextureId id) { return !followsScreen(frame, id); });
  for (const TextureId id : textures) shrinkTexture(frame.textures[id], 1);
  return frame;
}

std::map<TextureId, uint32_t> screenInputs(const Frame& frame) {
  std::map<TextureId, uint32_t> shifts;
  for (const auto& [id, steering] : readsOf(frame).textures) {
    if (followsScreen(frame, id)) shifts[id] = 1;
  }
  return shifts;
}

Variant halvePass(Frame frame, const std::map<TextureId, uint32_t>& inputs) {
  auto* pass = std::get_if<RenderPass>(&frame.steps.front());
  if (pass == nullptr) return halveCompute(std::move(frame));
  const Extent size = targetOf(frame, *pass).size;
  if (size.width < 2 || size.height < 2) return NotApplicable{"the target is one pixel across"};

  const auto attachments =
      texturesWhere(frame, [](const Use<Texture>& use) { return use.role == Role::Attachment; });
  shrinkInputs(frame, inputs, MipChoice::Free);
  for (const TextureId id : attachments) {
    if (!inputs.contains(id)) shrinkTexture(frame.textures[id], 1);
  }
  for (Draw& draw : pass->draws) halve(draw);
  editShading(frame, transform::doubleFragCoord);
  return frame;
}

}  // namespace

Variant halfResolution(const Frame& frame) {
  if (passFollowsScreen(frame)) return halvePass(frame, screenInputs(frame));
  Frame varied = frame;
  shrinkInputs(varied, screenInputs(frame), MipChoice::Free);
  return varied;
}

Variant halfTarget(const Frame& frame) {
  if (passFollowsScreen(frame)) return NotApplicable{"that is its half resolution"};
  return halvePass(frame, {});
}

}  // namespace matiz::variant
