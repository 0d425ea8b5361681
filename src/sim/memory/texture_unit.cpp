#include "sim/memory/texture_unit.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "frame/passes.hpp"
#include "sim/memory/texels.hpp"

namespace matiz::sim {

TextureUnit::TextureUnit(const Memory& memory, const frame::TextureView& view,
                         const ir::TextureType& type, const frame::Sampler* sampler)
    : texture_(view.texture), firstLevel_(view.firstLevel) {
  const frame::Texture& texture = memory.frame().textures[view.texture];
  bound_.type = type;
  bound_.layout = layoutOf(texture.format);
  if (frame::hasStencil(texture.format)) bound_.layout.fields[1] = {};
  bound_.firstLayer = view.firstLayer;
  bound_.layers = view.layers.value_or(texture.layers() - view.firstLayer) / (type.cube() ? 6 : 1);
  const uint32_t levels = view.levels.value_or(texture.levels - view.firstLevel);
  bound_.levels.reserve(levels);
  for (uint32_t i = 0; i < levels; ++i) {
    bound_.levels.push_back(memory.surface(view.texture, view.firstLevel + i));
  }

  if (sampler != nullptr) bound_.sampler = *sampler;
  if (bound_.layout.isInteger()) {
    bound_.sampler.magFilter = bound_.sampler.minFilter = frame::Filter::Nearest;
    bound_.sampler.mipFilter = frame::Filter::Nearest;
    bound_.sampler.anisotropy = 1;
  }
  if (type.cube()) bound_.sampler.wrap.fill(frame::Wrap::Clamp);
}

LineSet* TextureUnit::request(TrafficMeter* meter, ResourceTraffic::Role role,
                              const ActiveLanes& lanes, uint32_t texels) const {
  if (meter == nullptr) return nullptr;
  uint32_t count = 0;
  forEachBit(lanes.groups,
             [&](uint32_t group) { count += std::popcount(lanes.mask.group(group)); });
  TrafficMeter::Tally& tally = meter->tally(texture_, role);
  tally.requested += uint64_t{count} * texels * bound_.layout.bytes;
  return &tally.levels[firstLevel_];
}

void TextureUnit::sample(const TextureOperands& operands, const ActiveLanes& lanes,
                         TrafficMeter* meter) const {
  sampleTexels(bound_, operands, lanes, request(meter, ResourceTraffic::Role::Read, lanes, 1));
}

void TextureUnit::gather(const TextureOperands& operands, const ActiveLanes& lanes,
                         TrafficMeter* meter) const {
  gatherTexels(bound_, operands, lanes, request(meter, ResourceTraffic::Role::Read, lanes, 4));
}

void TextureUnit::load(const TextureOperands& operands, const ActiveLanes& lanes,
                       TrafficMeter* meter, LaneMask& outside) const {
  loadTexels(bound_, operands, lanes, request(meter, ResourceTraffic::Role::Read, lanes, 1),
             outside);
}

void TextureUnit::store(const TextureOperands& operands, const ActiveLanes& lanes,
                        TrafficMeter* meter, LaneMask& outside) const {
  LineSet* lines = request(meter, ResourceTraffic::Role::Write, lanes, 1);
  const Surface& surface = bound_.levels[0];
  const size_t bytes = bound_.layout.bytes;
  const bool isVolume = bound_.type.dimension == ir::Dimension::D3;
  const Word* slices = isVolume ? operands.coordinate[2] : operands.layer;
  const uint32_t sliceCount = isVolume ? surface.size.depth : bound_.layers;

  forEachBit(lanes.groups, [&](uint32_t group) {
    const uint32_t first = group * kGroupLanes;
    std::array<const Word*, 4> channels = operands.texel;
    for (const Word*& channel : channels) channel = channel != nullptr ? channel + first : nullptr;
    std::array<std::byte, size_t{kGroupLanes} * kMostTexelBytes> packed;
    packTexels(surface.format, channels, kGroupLanes, packed.data());

    forEachBit(lanes.mask.group(group), [&](uint32_t i) {
      const auto at = [&](const Word* words) { return words != nullptr ? words[first + i] : 0; };
      const uint32_t x = at(operands.coordinate[0]);
      const uint32_t y = at(operands.coordinate[1]);
      if (x >= surface.size.width || y >= surface.size.height || at(slices) >= sliceCount) {
        outside.set(first + i);
        return;
      }
      const uint32_t z = bound_.firstLayer + at(slices);
      const size_t texel = (((size_t{z} * surface.size.height) + y) * surface.size.width) + x;
      std::memcpy(surface.bytes + (texel * bytes), &packed[i * bytes], bytes);
      if (lines != nullptr) lines->mark(lines->lineOf(x, y, z));
    });
  });
}

frame::Extent TextureUnit::size() const {
  frame::Extent extent = bound_.levels[0].size;
  if (bound_.type.dimension != ir::Dimension::D3) extent.depth = 1;
  return extent;
}

uint32_t TextureUnit::levels() const {
  return static_cast<uint32_t>(bound_.levels.size());
}

uint32_t TextureUnit::layers() const {
  return bound_.layers;
}

uint32_t TextureUnit::samples() const {
  return bound_.levels[0].samples;
}

}  // namespace matiz::sim
