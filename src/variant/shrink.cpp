#include "variant/shrink.hpp"

#include <bit>
#include <cstring>

#include "ir/walk.hpp"
#include "transform/shrink_textures.hpp"
#include "variant/edit.hpp"
#include "variant/shader_uses.hpp"

namespace matiz::variant {
namespace {

using namespace frame;
using Shifts = std::map<TextureId, uint32_t>;

Bytes pickTexels(const Bytes& source, Extent from, Extent to, uint32_t shift, size_t texelBytes) {
  const auto pick = [&](uint32_t i, uint32_t fromSide, uint32_t toSide) {
    return size_t{fromSide == toSide ? i : std::min(i << shift, fromSide - 1)};
  };
  Bytes picked(to.texels() * texelBytes);
  std::byte* next = picked.data();
  for (uint32_t z = 0; z < to.depth; ++z) {
    for (uint32_t y = 0; y < to.height; ++y) {
      const size_t row =
          (pick(z, from.depth, to.depth) * from.height) + pick(y, from.height, to.height);
      for (uint32_t x = 0; x < to.width; ++x, next += texelBytes) {
        const size_t texel = (row * from.width) + pick(x, from.width, to.width);
        std::memcpy(next, &source[texel * texelBytes], texelBytes);
      }
    }
  }
  return picked;
}

transform::Shrinks shrinksFor(const Frame& frame, const ShaderUse& use, const Shifts& shifts,
                              MipChoice mipChoice) {
  transform::Shrinks shrinks;
  for (const ir::GlobalId global :
       ir::usedGlobals(*use.shader->module, use.shader->entry().function)) {
    const auto shift = shifts.find(boundTexture(use, global));
    if (shift == shifts.end()) continue;
    const Texture& texture = frame.textures[shift->first];
    shrinks[global] = {
        .shift = shift->second,
        .keepsLevel = mipChoice == MipChoice::Raised && texture.levels > 1,
        .originalSize = {{texture.size.width, texture.size.height, texture.size.depth}},
    };
  }
  return shrinks;
}

std::vector<Shader*> stagesOf(RenderPipeline& pipeline) {
  if (pipeline.fragment) return {&pipeline.vertex, &*pipeline.fragment};
  return {&pipeline.vertex};
}

std::vector<Shader*> stagesOf(ComputePipeline& pipeline) {
  return {&pipeline.compute};
}

/// Draws or dispatches that share a pipeline may bind textures of different sizes.
template <class Command, class Pipeline>
void adaptPipelines(const Frame& frame, std::vector<Command>& commands, Arena<Pipeline>& pipelines,
                    const Shifts& shifts, MipChoice mipChoice) {
  std::map<std::pair<Id<Pipeline>, std::vector<transform::Shrinks>>, Id<Pipeline>> adapted;
  for (Command& command : commands) {
    Pipeline pipeline = pipelines[command.pipeline];
    const std::vector<Shader*> stages = stagesOf(pipeline);
    std::vector<transform::Shrinks> shrinks(stages.size());
    for (size_t i = 0; i < stages.size(); ++i) {
      shrinks[i] = shrinksFor(frame, {stages[i], &command.bindings}, shifts, mipChoice);
    }

    Id<Pipeline>& id = adapted[{command.pipeline, shrinks}];
    for (size_t i = 0; i < stages.size() && !id; ++i) {
      if (shrinks[i].empty()) continue;
      *stages[i] = edited(*stages[i], [&](ir::Module& module, ir::EntryPoint& entry) {
        transform::shrinkTextures(module, entry, shrinks[i]);
      });
    }
    if (!id) id = pipelines.add(std::move(pipeline));
    command.pipeline = id;
  }
}

template <class Command>
void fitViews(std::vector<Command>& commands, TextureId id, uint32_t levels) {
  for (Command& command : commands) {
    for (Binding& binding : command.bindings) {
      auto* view = std::get_if<TextureView>(&binding.resource);
      if (view == nullptr || view->texture != id) continue;
      view->firstLevel = std::min(view->firstLevel, levels - 1);
      if (view->levels) view->levels = std::min(*view->levels, levels - view->firstLevel);
    }
  }
}

}  // namespace

void shrinkTexture(Frame& frame, TextureId id, uint32_t shift) {
  Texture& texture = frame.textures[id];
  const Texture original = texture;
  const auto shrink = [&](uint32_t& side) {
    side = ((side - 1) >> shift) + 1;
    return side;
  };
  uint32_t longest = std::max(shrink(texture.size.width), shrink(texture.size.height));
  if (texture.dimension == ir::Dimension::D3)
    longest = std::max(longest, shrink(texture.size.depth));
  texture.levels = std::min<uint32_t>(texture.levels, std::bit_width(longest));
  if (auto* render = std::get_if<RenderPass>(&frame.steps.front())) {
    fitViews(render->draws, id, texture.levels);
  } else {
    fitViews(std::get<ComputePass>(frame.steps.front()).dispatches, id, texture.levels);
  }

  if (texture.contents.empty()) return;
  texture.contents.resize(texture.levels);
  for (uint32_t level = 0; level < texture.levels; ++level) {
    texture.contents[level] =
        share(pickTexels(*original.contents[level], original.levelSize(level),
                         texture.levelSize(level), shift, info(texture.format).bytes));
  }
}

void shrinkInputs(Frame& frame, const Shifts& shifts, MipChoice mipChoice) {
  Step& step = frame.steps.front();
  if (auto* render = std::get_if<RenderPass>(&step)) {
    adaptPipelines(frame, render->draws, frame.renderPipelines, shifts, mipChoice);
  } else {
    adaptPipelines(frame, std::get<ComputePass>(step).dispatches, frame.computePipelines, shifts,
                   mipChoice);
  }
  for (const auto& [texture, shift] : shifts) shrinkTexture(frame, texture, shift);
}

}  // namespace matiz::variant
