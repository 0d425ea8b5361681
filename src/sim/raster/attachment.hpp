#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "sim/memory/memory.hpp"
#include "sim/raster/quad.hpp"

namespace matiz::sim {

/// One layer of one mip level, as a pass draws to it.
struct Attachment {
  std::byte* bytes = nullptr;
  ir::TextureFormat format = ir::TextureFormat::RGBA8Unorm;
  uint32_t samples = 1;
  size_t texelBytes = 0;  ///< Of one sample.
  size_t rowBytes = 0;

  static Attachment of(const Memory& memory, const frame::TextureView& view);

  size_t pixelBytes() const { return texelBytes * samples; }
  std::byte* at(int32_t x, int32_t y) const { return bytes + (y * rowBytes) + (x * pixelBytes()); }
};

/// Calls `use` with the size of a texel as a constant, so that copies of texels are single moves.
template <class Use>
void withTexelBytes(const Attachment& attachment, const Use& use) {
  switch (attachment.texelBytes) {
    case 1: return use(std::integral_constant<size_t, 1>{});
    case 2: return use(std::integral_constant<size_t, 2>{});
    case 4: return use(std::integral_constant<size_t, 4>{});
    case 8: return use(std::integral_constant<size_t, 8>{});
    default: return use(std::integral_constant<size_t, 16>{});
  }
}

void clear(const Attachment& color, const Box& tile, const std::array<double, 4>& value);

/// Gives each pixel of `to` the mean of its samples in `from`, in linear light.
void resolve(const Attachment& from, const Attachment& to, const Box& tile);

}  // namespace matiz::sim
