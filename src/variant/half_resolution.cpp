#include "variant/half_resolution.hpp"

#include <algorithm>
#include <set>

#include "frame/passes.hpp"
#include "frame/usage.hpp"
#include "ir/evaluate.hpp"
#include "transform/double_frag_coord.hpp"
#include "variant/edit.hpp"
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

/// Nothing where an override decides it.
std::optional<std::array<uint32_t, 3>> workgroupSizeOf(const Shader& shader) {
  ir::Folder folder(*shader.module);
  std::array<uint32_t, 3> size{};
  for (size_t axis = 0; axis < 3; ++axis) {
    const ir::Evaluation* side = folder.fold(shader.entry().workgroupSize[axis]);
    if (side == nullptr) return std::nullopt;
    size[axis] = static_cast<uint32_t>(side->value.scalars[0].asInt());
  }
  return size;
}

/// How many of a dispatch's axes span the screen: 1 if it has an invocation for each pixel in one
/// row, and 2 if it has one, or a workgroup, for each pixel or square tile. Otherwise 0.
uint32_t screenAxesOf(const Frame& frame, const Dispatch& dispatch) {
  constexpr uint32_t kWidestTile = 64;
  const auto group = workgroupSizeOf(frame.computePipelines[dispatch.pipeline].compute);
  if (!frame.output || dispatch.indirect || !group) return 0;
  const Extent screen = frame.textures[frame.output].size;
  const auto covers = [&](size_t axis, uint64_t length, uint64_t each) {
    return dispatch.workgroups[axis] == (length + each - 1) / each;
  };
  if (dispatch.workgroups[1] == 1) return covers(0, screen.texels(), (*group)[0]) ? 1 : 0;
  for (uint64_t tile = 1; tile <= kWidestTile; tile *= 2) {
    if (covers(0, screen.width, tile * (*group)[0]) &&
        covers(1, screen.height, tile * (*group)[1])) {
      return 2;
    }
    if (covers(0, screen.width, tile) && covers(1, screen.height, tile)) return 2;
  }
  return 0;
}

bool writesScreen(const Frame& frame, const Step& step) {
  return std::ranges::any_of(usageOf(frame, step).textures, [&](const Use<Texture>& use) {
    return (use.writes || use.role == Role::Attachment) && followsScreen(frame, use.id);
  });
}

/// A compute shader with no picture at all is its own screen.
bool dispatchFollowsScreen(const Frame& frame, const Dispatch& dispatch) {
  return !frame.output || screenAxesOf(frame, dispatch) > 0 ||
         writesScreen(frame, ComputePass{.dispatches = {dispatch}});
}

bool passFollowsScreen(const Frame& frame) {
  const auto* compute = std::get_if<ComputePass>(&frame.steps.front());
  if (compute == nullptr) return !frame.output || writesScreen(frame, frame.steps.front());
  return std::ranges::any_of(compute->dispatches, [&](const Dispatch& dispatch) {
    return dispatchFollowsScreen(frame, dispatch);
  });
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
  const bool sparesFixedGrids = passFollowsScreen(frame);
  bool changed = false;
  for (Dispatch& dispatch : std::get<ComputePass>(frame.steps.front()).dispatches) {
    if (sparesFixedGrids && !dispatchFollowsScreen(frame, dispatch)) continue;
    if (dispatch.indirect) return NotApplicable{"the size of its dispatch comes from a buffer"};
    const size_t secondAxis = screenAxesOf(frame, dispatch) == 1 ? 0 : 1;
    for (const size_t axis : {size_t{0}, secondAxis}) {
      changed = changed || dispatch.workgroups[axis] > 1;
      dispatch.workgroups[axis] = (dispatch.workgroups[axis] + 1) / 2;
    }
  }
  if (!changed) return NotApplicable{"the dispatch is one workgroup across"};
  auto textures = texturesWhere(frame, [](const Use<Texture>&) { return true; });
  std::erase_if(textures, [&](TextureId id) { return !followsScreen(frame, id); });
  for (const TextureId id : textures) shrinkTexture(frame, id, 1);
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
    if (!inputs.contains(id)) shrinkTexture(frame, id, 1);
  }
  for (Draw& draw : pass->draws) halve(draw);
  editShading(frame, transform::doubleFragCoord);
  return frame;
}

}  // namespace

Variant halfResolution(const Frame& frame) {
  if (passFollowsScreen(frame)) return halvePass(frame, screenInputs(frame));
  const auto* compute = std::get_if<ComputePass>(&frame.steps.front());
  const auto isIndirect = [](const Dispatch& dispatch) { return dispatch.indirect.has_value(); };
  if (compute != nullptr && std::ranges::any_of(compute->dispatches, isIndirect)) {
    return NotApplicable{"whether its dispatch follows the screen is hidden in a buffer"};
  }
  Frame varied = frame;
  shrinkInputs(varied, screenInputs(frame), MipChoice::Free);
  return varied;
}

Variant halfTarget(const Frame& frame) {
  if (passFollowsScreen(frame)) return NotApplicable{"that is its half resolution"};
  return halvePass(frame, {});
}

}  // namespace matiz::variant
