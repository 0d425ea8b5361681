#include "variant/half_resolution.hpp"

#include <set>

#include "frame/passes.hpp"
#include "transform/double_frag_coord.hpp"
#include "variant/edit.hpp"
#include "variant/shrink.hpp"
#include "variant/texture_reads.hpp"

namespace matiz::variant {
namespace {

using namespace frame;

bool followsScreen(Extent size, Extent screen) {
  const auto matches = [](uint32_t side, uint32_t screenSide, uint32_t shift) {
    return side == screenSide >> shift || side == ((screenSide - 1) >> shift) + 1;
  };
  for (uint32_t shift = 0; shift <= 2; ++shift) {
    if (matches(size.width, screen.width, shift) && matches(size.height, screen.height, shift)) {
      return true;
    }
  }
  return false;
}

std::set<TextureId> attachmentsOf(const RenderPass& pass) {
  std::set<TextureId> textures;
  for (const ColorAttachment& color : pass.colors) {
    textures.insert(color.view.texture);
    if (color.resolve) textures.insert(color.resolve->texture);
  }
  if (pass.depth) textures.insert(pass.depth->view.texture);
  return textures;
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

}  // namespace

Variant halfResolution(const Frame& frame) {
  const Extent screen = targetOf(frame, onlyPass(frame)).size;
  if (screen.width < 2 || screen.height < 2) return NotApplicable{"the target is one pixel across"};

  Frame varied = frame;
  std::set<TextureId> attachments = attachmentsOf(onlyPass(frame));
  std::map<TextureId, uint32_t> inputs;
  for (const auto& [id, steering] : texturesRead(frame)) {
    const Texture& texture = frame.textures[id];
    if (texture.dimension != ir::Dimension::D2 || !followsScreen(texture.size, screen)) continue;
    inputs[id] = 1;
    attachments.erase(id);
  }
  shrinkInputs(varied, inputs, MipChoice::Free);
  for (const TextureId id : attachments) shrinkTexture(varied.textures[id], 1);
  for (Draw& draw : onlyPass(varied).draws) halve(draw);
  editFragmentShaders(varied, transform::doubleFragCoord);
  return varied;
}

}  // namespace matiz::variant
