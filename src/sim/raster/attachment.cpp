#include "sim/raster/attachment.hpp"

#include <bit>
#include <cstring>

#include "base/round_up.hpp"
#include "frame/image.hpp"
#include "sim/memory/texels.hpp"

namespace matiz::sim {
namespace {

/// Only the pixels whose samples differ need to be unpacked.
template <size_t Bytes>
void resolveRow(ir::TextureFormat format, const std::byte* from, std::byte* to, int32_t width) {
  constexpr size_t kPixelBytes = Bytes * kMostSamples;
  std::array<int32_t, kTileSide> columns;
  alignas(64) std::array<std::byte, kTileSide * kPixelBytes> texels;
  uint32_t count = 0;
  for (int32_t x = 0; x < width; ++x, from += kPixelBytes) {
    if (std::memcmp(from, from + Bytes, Bytes) == 0 &&
        std::memcmp(from, from + (2 * Bytes), 2 * Bytes) == 0) {
      std::memcpy(to + (x * Bytes), from, Bytes);
    } else {
      std::memcpy(&texels[count * kPixelBytes], from, kPixelBytes);
      columns[count++] = x;
    }
  }
  if (count == 0) return;

  const uint32_t padded = roundUp(count, kGroupLanes);
  std::memset(texels.data() + (count * kPixelBytes), 0, (padded - count) * kPixelBytes);
  std::array<LaneWords, 4> channels;
  auto& [r, g, b, a] = channels;
  unpackTexels(format, texels.data(), padded * kMostSamples,
               {r.data(), g.data(), b.data(), a.data()});
  for (LaneWords& channel : channels) {
    for (uint32_t i = 0; i < count; ++i) {
      const QuadFloats share = loadQuad<QuadFloats>(&channel[i * kMostSamples]) / kMostSamples;
      channel[i] = std::bit_cast<Word>((share[0] + share[1]) + (share[2] + share[3]));
    }
  }
  packTexels(format, {r.data(), g.data(), b.data(), a.data()}, padded, texels.data());
  for (uint32_t i = 0; i < count; ++i) {
    std::memcpy(to + (columns[i] * Bytes), &texels[i * Bytes], Bytes);
  }
}

}  // namespace

Attachment Attachment::of(const Memory& memory, const frame::TextureView& view) {
  const Surface surface = memory.surface(view.texture, view.firstLevel);
  const size_t texelBytes = ir::info(surface.format).bytes;
  const size_t rowBytes = texelBytes * surface.samples * surface.size.width;
  return {surface.bytes + (rowBytes * surface.size.height * view.firstLayer), surface.format,
          surface.samples, texelBytes, rowBytes};
}

void clear(const Attachment& color, const Box& tile, const std::array<double, 4>& value) {
  const size_t bytes = tile.width() * color.pixelBytes();
  std::byte* firstRow = color.at(tile.left, tile.top);
  frame::encodeTexel(color.format, value, firstRow);
  for (size_t filled = color.texelBytes; filled < bytes; filled *= 2) {
    std::memcpy(firstRow + filled, firstRow, std::min(filled, bytes - filled));
  }
  for (int32_t y = tile.top + 1; y < tile.bottom; ++y) {
    std::memcpy(color.at(tile.left, y), firstRow, bytes);
  }
}

void resolve(const Attachment& from, const Attachment& to, const Box& tile) {
  withTexelBytes(from, [&](auto bytes) {
    for (int32_t y = tile.top; y < tile.bottom; ++y) {
      resolveRow<bytes>(from.format, from.at(tile.left, y), to.at(tile.left, y), tile.width());
    }
  });
}

}  // namespace matiz::sim
