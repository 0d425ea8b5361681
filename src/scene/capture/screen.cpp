#include "scene/capture/screen.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include <fmt/core.h>

#include "frame/passes.hpp"
#include "frame/slots.hpp"
#include "frame/usage.hpp"

namespace matiz::scene::capture {
namespace {

using namespace frame;

/// Whether one scale gives both sides, to within a texel of rounding each.
bool hasShapeOf(Extent size, Extent screen) {
  const int64_t skew =
      (int64_t{size.width} * screen.height) - (int64_t{size.height} * screen.width);
  return std::abs(skew) <= int64_t{screen.width} + screen.height;
}

/// The depth textures that shaders compare against, and whatever is drawn along with them.
std::set<TextureId> shadowMaps(const Frame& frame) {
  std::set<TextureId> maps;
  for (const Step& step : frame.steps) {
    const auto* pass = std::get_if<RenderPass>(&step);
    if (pass == nullptr) continue;
    std::map<RenderPipelineId, std::vector<Slot>> slots;
    for (const Draw& draw : pass->draws) {
      const auto [known, isNew] = slots.try_emplace(draw.pipeline);
      if (isNew) known->second = slotsOf(frame.renderPipelines[draw.pipeline]);
      for (const Slot& slot : known->second) {
        const auto compares = [&](ir::BindingPoint point) {
          const auto sampler = std::get<SamplerId>(findBinding(draw.bindings, point)->resource);
          return frame.samplers[sampler].compare.has_value();
        };
        if (std::ranges::none_of(slot.samplers, compares)) continue;
        maps.insert(
            std::get<TextureView>(findBinding(draw.bindings, slot.point)->resource).texture);
      }
    }
  }
  for (const Step& step : frame.steps) {
    const auto* pass = std::get_if<RenderPass>(&step);
    if (pass == nullptr || !pass->depth || !maps.contains(pass->depth->view.texture)) continue;
    for (const ColorAttachment& color : pass->colors) maps.insert(color.view.texture);
  }
  return maps;
}

class ScreenMarker {
 public:
  explicit ScreenMarker(Scene& scene)
      : scene_(scene),
        frame_(scene.frame),
        screen_(frame_.textures[frame_.output].size),
        shadowMaps_(shadowMaps(frame_)) {}

  /// One that the frame only reads follows the screen if it could be a picture from an earlier one.
  void markUnwritten(TextureId id, bool isTarget) {
    Texture& texture = frame_.textures[id];
    const auto isScreenAt = [&](uint32_t shift) {
      return texture.size.width - (screen_.width >> shift) <= 1 &&
             texture.size.height - (screen_.height >> shift) <= 1;
    };
    texture.followsScreen =
        isTarget && couldFollow(id) &&
        (isScreenAt(0) || (!isRound(texture.size) && (isScreenAt(1) || isScreenAt(2))));
  }

  void markWritten(const Usage& usage) {
    const bool readsScreen = std::ranges::any_of(usage.textures, [&](const Use<Texture>& use) {
      return !use.writes && frame_.textures[use.id].followsScreen == true;
    });
    for (const Use<Texture>& use : usage.textures) {
      Texture& texture = frame_.textures[use.id];
      if (!use.writes || texture.followsScreen) continue;
      texture.followsScreen = couldFollow(use.id);
      if (!*texture.followsScreen || texture.size == screen_ || !isRound(texture.size)) continue;
      // A chain of blurs starts from the screen, and a map of fixed size does not.
      texture.followsScreen = readsScreen;
      if (readsScreen) continue;
      scene_.assumed.push_back(
          {texture.name,
           fmt::format("of a fixed size; {}x{} could also follow the canvas, which a capture at a "
                       "less round size would show",
                       texture.size.width, texture.size.height)});
    }
  }

 private:
  /// The sizes that people choose for maps and tables.
  static bool isRound(Extent size) {
    return std::has_single_bit(size.width) && std::has_single_bit(size.height);
  }

  bool couldFollow(TextureId id) const {
    const Texture& texture = frame_.textures[id];
    return texture.dimension == ir::Dimension::D2 && !shadowMaps_.contains(id) &&
           hasShapeOf(texture.size, screen_);
  }

  Scene& scene_;
  Frame& frame_;
  Extent screen_;
  std::set<TextureId> shadowMaps_;
};

}  // namespace

void markScreenTextures(Scene& scene, const std::set<TextureId>& targets) {
  Frame& frame = scene.frame;
  ScreenMarker marker(scene);
  const std::set<TextureId> written = writtenResources(frame).textures;
  for (const TextureId id : frame.textures.ids()) {
    if (!written.contains(id)) marker.markUnwritten(id, targets.contains(id));
  }
  for (const Step& step : frame.steps) marker.markWritten(usageOf(frame, step));
}

}  // namespace matiz::scene::capture
