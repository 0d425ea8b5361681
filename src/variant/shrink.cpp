#include "variant/shrink.hpp"

#include <bit>
#include <cstring>
#include <tuple>

#include "ir/walk.hpp"
#include "transform/shrink_textures.hpp"
#include "variant/edit.hpp"
#include "variant/texture_reads.hpp"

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

transform::Shrinks shrinksFor(const Frame& frame, const Draw& draw, const Shader& shader,
                              const Shifts& shifts, MipChoice mipChoice) {
  transform::Shrinks shrinks;
  for (const ir::GlobalId global : ir::usedGlobals(*shader.module, shader.entry().function)) {
    const auto shift = shifts.find(boundTexture(draw, shader, global));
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

void adapt(Shader& shader, const transform::Shrinks& shrinks) {
  if (shrinks.empty()) return;
  shader = edited(shader, [&](ir::Module& module, ir::EntryPoint& entry) {
    transform::shrinkTextures(module, entry, shrinks);
  });
}

}  // namespace

void shrinkTexture(Texture& texture, uint32_t shift) {
  const Texture original = texture;
  const auto shrink = [&](uint32_t& side) {
    side = ((side - 1) >> shift) + 1;
    return side;
  };
  uint32_t longest = std::max(shrink(texture.size.width), shrink(texture.size.height));
  if (texture.dimension == ir::Dimension::D3)
    longest = std::max(longest, shrink(texture.size.depth));
  texture.levels = std::min<uint32_t>(texture.levels, std::bit_width(longest));

  if (texture.contents.empty()) return;
  texture.contents.resize(texture.levels);
  for (uint32_t level = 0; level < texture.levels; ++level) {
    texture.contents[level] =
        share(pickTexels(*original.contents[level], original.levelSize(level),
                         texture.levelSize(level), shift, info(texture.format).bytes));
  }
}

void shrinkInputs(Frame& frame, const Shifts& shifts, MipChoice mipChoice) {
  // Draws that share a pipeline may bind textures of different sizes.
  using Key = std::tuple<RenderPipelineId, transform::Shrinks, transform::Shrinks>;
  std::map<Key, RenderPipelineId> adapted;
  for (Draw& draw : onlyPass(frame).draws) {
    RenderPipeline pipeline = frame.renderPipelines[draw.pipeline];
    const transform::Shrinks vertex = shrinksFor(frame, draw, pipeline.vertex, shifts, mipChoice);
    transform::Shrinks fragment;
    if (pipeline.fragment)
      fragment = shrinksFor(frame, draw, *pipeline.fragment, shifts, mipChoice);

    RenderPipelineId& id = adapted[{draw.pipeline, vertex, fragment}];
    if (!id) {
      adapt(pipeline.vertex, vertex);
      if (pipeline.fragment) adapt(*pipeline.fragment, fragment);
      id = frame.renderPipelines.add(std::move(pipeline));
    }
    draw.pipeline = id;
  }
  for (const auto& [texture, shift] : shifts) shrinkTexture(frame.textures[texture], shift);
}

}  // namespace matiz::variant
