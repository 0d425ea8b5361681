#include "frame/checker.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace matiz::frame {

const Buffer& Checker::buffer(const BufferRange& range) const {
  require(frame.buffers.contains(range.buffer), "it names a buffer that the frame does not have");
  const Buffer& found = frame.buffers[range.buffer];
  const size_t given = found.contents ? found.contents->size() : found.size;
  require(given == found.size, "buffer '{}' has {} bytes, but its contents have {}", found.name,
          found.size, given);
  require(range.offset <= found.size && range.size.value_or(0) <= found.size - range.offset,
          "buffer '{}' has {} bytes, too few for {} at offset {}", found.name, found.size,
          range.size.value_or(0), range.offset);
  return found;
}

namespace {

void checkShape(const Checker& check, const Texture& texture) {
  const auto [width, height, depth] = texture.size;
  check.require(std::min({width, height, depth}) > 0 &&
                    std::max({width, height, depth}) <= limits::kTextureSide,
                "texture '{}' is {}x{}x{}, but each side must be from 1 to {}", texture.name, width,
                height, depth, limits::kTextureSide);
  check.require(texture.dimension != ir::Dimension::D1 || (height == 1 && depth == 1),
                "texture '{}' is 1D, but {}x{}x{}", texture.name, width, height, depth);
  check.require(!ir::TextureType{texture.dimension}.cube() || (width == height && depth % 6 == 0),
                "texture '{}' is {}x{}x{}, but a cube has six square faces", texture.name, width,
                height, depth);
  check.require(texture.levels > 0 && texture.levels <= texture.mostLevels(),
                "texture '{}' has {} mip levels, but its size allows from 1 to {}", texture.name,
                texture.levels, texture.mostLevels());
  check.require(texture.samples == 1 || texture.samples == 4,
                "texture '{}' has {} samples; use 1 or 4", texture.name, texture.samples);
  const bool isPlain = texture.dimension == ir::Dimension::D2 && depth == 1 && texture.levels == 1;
  check.require(texture.samples == 1 || (isPlain && texture.contents.empty()),
                "texture '{}' is multisampled, so it must be 2D, with no layers, mips or contents",
                texture.name);
}

void checkContents(const Checker& check, const Texture& texture) {
  if (texture.contents.empty()) return;
  check.require(texture.contents.size() == texture.levels,
                "texture '{}' has {} mip levels, but contents for {}", texture.name, texture.levels,
                texture.contents.size());
  for (uint32_t level = 0; level < texture.levels; ++level) {
    const uint64_t needed = texture.levelSize(level).texels() * ir::info(texture.format).bytes;
    const size_t given = texture.contents[level] ? texture.contents[level]->size() : 0;
    check.require(given == needed, "level {} of texture '{}' takes {} bytes, but is given {}",
                  level, texture.name, needed, given);
  }
}

/// Whether `count` items from `first`, or all the rest, are at least one and lie within `total`.
bool fits(uint32_t first, std::optional<uint32_t> count, uint32_t total) {
  return first < total && count != 0U && count.value_or(1) <= total - first;
}

}  // namespace

const Texture& Checker::texture(const TextureView& view) const {
  require(frame.textures.contains(view.texture), "it names a texture that the frame does not have");
  const Texture& found = frame.textures[view.texture];
  checkShape(*this, found);
  checkContents(*this, found);
  require(fits(view.firstLevel, view.levels, found.levels),
          "a view goes past the {} mip levels of texture '{}'", found.levels, found.name);
  const uint32_t layers = found.levelSize(view.firstLevel).depth;
  require(fits(view.firstLayer, view.layers, layers),
          "a view goes past the {} layers of texture '{}'", layers, found.name);
  return found;
}

const Sampler& Checker::sampler(SamplerId id) const {
  require(frame.samplers.contains(id), "it names a sampler that the frame does not have");
  const Sampler& found = frame.samplers[id];
  require(found.minLevel >= 0 && found.minLevel <= found.maxLevel,
          "a sampler's mip levels run from {} to {}", found.minLevel, found.maxLevel);
  const bool isLinear = found.magFilter == Filter::Linear && found.minFilter == Filter::Linear &&
                        found.mipFilter == Filter::Linear;
  require(found.anisotropy == 1 || (found.anisotropy > 1 && isLinear),
          "a sampler's anisotropy must be 1, or more where all its filters are linear");
  return found;
}

ir::ScalarKind scalarKindOf(ir::Encoding encoding) {
  if (encoding == ir::Encoding::Uint) return ir::ScalarKind::Uint;
  return encoding == ir::Encoding::Sint ? ir::ScalarKind::Int : ir::ScalarKind::Float;
}

}  // namespace matiz::frame
