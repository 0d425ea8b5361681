#include "scene/capture/samples.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "frame/formats.hpp"
#include "frame/passes.hpp"
#include "frame/usage.hpp"
#include "wgsl/cover.hpp"
#include "wgsl/reader.hpp"

namespace matiz::scene::capture {
namespace {

using namespace frame;

constexpr std::string_view kSampleCopier = R"(
@group(0) @binding(0) var layers: texture_2d_array<f32>;

@fragment fn color(@builtin(position) at: vec4f, @builtin(sample_index) layer: u32)
    -> @location(0) vec4f {
  return textureLoad(layers, vec2u(at.xy), layer, 0);
}
@fragment fn depth(@builtin(position) at: vec4f, @builtin(sample_index) layer: u32)
    -> @builtin(frag_depth) f32 {
  return textureLoad(layers, vec2u(at.xy), layer, 0).r;
}
)";

std::set<TextureId> attachmentsOf(const RenderPass& pass) {
  std::set<TextureId> textures;
  for (const ColorAttachment& color : pass.colors) textures.insert(color.view.texture);
  if (pass.depth) textures.insert(pass.depth->view.texture);
  return textures;
}

/// Passes that share attachments, which must therefore keep one sample count.
struct Family {
  std::vector<RenderPass*> passes;
  std::set<TextureId> attachments;
};

std::vector<Family> familiesOf(Frame& frame) {
  std::vector<Family> families;
  for (Step& step : frame.steps) {
    auto* pass = std::get_if<RenderPass>(&step);
    if (pass == nullptr) continue;
    const std::set<TextureId> attachments = attachmentsOf(*pass);
    Family joined{{}, attachments};
    std::erase_if(families, [&](Family& other) {
      const auto isShared = [&](TextureId id) { return other.attachments.contains(id); };
      if (std::ranges::none_of(attachments, isShared)) return false;
      joined.passes.insert(joined.passes.end(), other.passes.begin(), other.passes.end());
      joined.attachments.merge(other.attachments);
      return true;
    });
    joined.passes.push_back(pass);
    families.push_back(std::move(joined));
  }
  return families;
}

class Resampler {
 public:
  explicit Resampler(Scene& scene) : scene_(scene), frame_(scene.frame) {
    for (const Step& step : frame_.steps) {
      for (const Use<Texture>& use : usageOf(frame_, step).textures) {
        if (use.role != Role::Attachment) read_.insert(use.id);
      }
    }
  }

  void toOne(const Family& family) {
    if (!canChange(family, 1, [&](TextureId id) { return read_.contains(id); })) return;
    std::map<TextureId, TextureView> resolves;
    for (const RenderPass* pass : family.passes) {
      for (const ColorAttachment& color : pass->colors) {
        if (color.resolve) resolves[color.view.texture] = *color.resolve;
      }
    }
    for (const TextureId id : family.attachments) frame_.textures[id].samples = 1;
    for (RenderPass* pass : family.passes) {
      for (ColorAttachment& color : pass->colors) {
        if (!resolves.contains(color.view.texture)) continue;
        color.view = color.resolve.value_or(resolves[color.view.texture]);
        color.resolve.reset();
        color.store = StoreOp::Store;
      }
      for (const Draw& draw : pass->draws) {
        frame_.renderPipelines[draw.pipeline].alphaToCoverage = false;
      }
    }
  }

  void toFour(const Family& family) {
    if (!canChange(family, 4, [&](TextureId id) { return !canBeResolved(id); })) return;
    std::map<TextureId, TextureId> multisampled;
    for (const TextureId id : family.attachments) {
      Texture texture = frame_.textures[id];
      texture.dimension = ir::Dimension::D2;
      texture.size.depth = texture.levels = 1;
      texture.samples = 4;
      texture.contents.clear();
      multisampled[id] = frame_.textures.add(std::move(texture));
    }
    for (RenderPass* pass : family.passes) {
      for (ColorAttachment& color : pass->colors) {
        color.resolve = std::exchange(color.view, {multisampled[color.view.texture]});
        if (family.passes.size() == 1) color.store = StoreOp::Discard;
      }
      if (pass->depth) pass->depth->view = {multisampled[pass->depth->view.texture]};
    }
  }

  /// A full-screen effect has no edges to smooth, even if its target comes with a depth buffer.
  bool drawsTheScene(const Family& family) const {
    const auto hasEdges = [&](const Draw& draw) {
      const Compare compare = frame_.renderPipelines[draw.pipeline].depthStencil.compare;
      return draw.indirect || draw.instanceCount > 1 ||
             draw.count > (compare == Compare::Always ? 6U : 3U);
    };
    return frame_.textures[*family.attachments.begin()].followsScreen == true &&
           std::ranges::any_of(family.passes, [&](const RenderPass* pass) {
             return std::ranges::any_of(pass->draws, hasEdges);
           });
  }

 private:
  bool canBeResolved(TextureId id) const {
    const Texture& texture = frame_.textures[id];
    if (isDepth(texture.format)) return texture.levels == 1 && !read_.contains(id);
    return canResolve(ir::info(texture.format));
  }

  template <class Predicate>
  bool canChange(const Family& family, uint32_t samples, const Predicate& isInTheWay) {
    const auto obstacle = std::ranges::find_if(family.attachments, isInTheWay);
    if (obstacle == family.attachments.end()) return true;
    scene_.assumed.push_back(
        {family.passes.front()->name,
         fmt::format("as captured, since '{}' is used in a way that rules out {} sample{}",
                     frame_.textures[*obstacle].name, samples, samples > 1 ? "s" : "")});
    return false;
  }

  Scene& scene_;
  Frame& frame_;
  std::set<TextureId> read_;  ///< By a shader or a copy.
};

}  // namespace

Texture layersForSamples(const Texture& multisampled) {
  return {.name = "samples of " + multisampled.name,
          .format = isDepth(multisampled.format) ? ir::TextureFormat::R32Float
                                                 : ir::TextureFormat::RGBA16Float,
          .dimension = ir::Dimension::D2Array,
          .size = {multisampled.size.width, multisampled.size.height, multisampled.samples}};
}

void drawSamples(Frame& frame, TextureId layers, TextureId multisampled) {
  const SourceFile source{"restore-samples.wgsl", wgsl::withCover(kSampleCopier)};
  const auto module = std::make_shared<const ir::Module>(wgsl::read({&source, 1}));
  const bool drawsDepth = isDepth(frame.textures[multisampled].format);
  RenderPass pass{.name = fmt::format("Matiz restores '{}'", frame.textures[multisampled].name)};
  const RenderPipelineId pipeline =
      frame.renderPipelines.add({.name = pass.name,
                                 .vertex = {module, 0},
                                 .fragment = Shader{module, drawsDepth ? 2U : 1U},
                                 .depthStencil = {.write = drawsDepth}});
  pass.draws = {{.pipeline = pipeline, .bindings = {{{0, 0}, TextureView{layers}}}, .count = 3}};
  if (drawsDepth) {
    pass.depth = {.view = {multisampled}};
  } else {
    pass.colors = {{.view = {multisampled}}};
  }
  frame.steps.emplace_back(std::move(pass));
}

void setSamples(Scene& scene, uint32_t samples) {
  Resampler resampler(scene);
  for (const Family& family : familiesOf(scene.frame)) {
    if (targetOf(scene.frame, *family.passes.front()).samples == samples) continue;
    if (samples == 1) {
      resampler.toOne(family);
    } else if (resampler.drawsTheScene(family)) {
      resampler.toFour(family);
    }
  }
}

}  // namespace matiz::scene::capture
