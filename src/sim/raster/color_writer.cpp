#include "sim/raster/color_writer.hpp"

#include <cstring>

#include "sim/memory/texels.hpp"
#include "sim/raster/blend.hpp"

namespace matiz::sim {
namespace {

constexpr size_t kGroupQuads = kGroupLanes / kQuadLanes;

uint32_t lanesOfWholeGroups(size_t quads) {
  return static_cast<uint32_t>((quads + kGroupQuads - 1) / kGroupQuads * kGroupLanes);
}

/// Calls `copy` with a lane's texel, its place in the attachment and a size, for the covered
/// samples among `wanted`.
template <size_t Bytes, class Copy>
void forEachTexel(const Attachment& attachment, const Box& tile, std::span<const Quad> quads,
                  Coverage wanted, std::byte* texels, const Copy& copy) {
  std::byte* const corner = attachment.at(tile.left, tile.top);
  const size_t rowBytes = attachment.rowBytes;
  const uint32_t samples = attachment.samples;
  const size_t pixelBytes = Bytes * samples;
  const Coverage whole = coverageOf(0xF, samples);
  for (const Quad quad : quads) {
    std::byte* const stored = corner + (quad.y * rowBytes) + (quad.x * pixelBytes);
    const auto copySample = [&](uint32_t bit) {
      const uint32_t pixel = bit % kQuadLanes;
      copy(texels + (pixel * Bytes),
           stored + (pixel / 2 * rowBytes) + (pixel % 2 * pixelBytes) + (bit / kQuadLanes * Bytes),
           Bytes);
    };
    const Coverage coverage = quad.coverage & wanted;
    if (coverage != whole) {
      forEachBit(coverage, copySample);
    } else if (samples == 1) {
      copy(texels, stored, 2 * Bytes);
      copy(texels + (2 * Bytes), stored + rowBytes, 2 * Bytes);
    } else {
#pragma GCC unroll 16
      for (uint32_t bit = 0; bit < kQuadLanes * kMostSamples; ++bit) copySample(bit);
    }
    texels += kQuadLanes * Bytes;
  }
}

constexpr auto kReadTexel = [](std::byte* lane, const std::byte* stored, size_t bytes) {
  std::memcpy(lane, stored, bytes);
};
constexpr auto kWriteTexel = [](const std::byte* lane, std::byte* stored, size_t bytes) {
  std::memcpy(stored, lane, bytes);
};

}  // namespace

void ColorWriter::write(const ColorOutput& output, std::span<const Quad> quads, const Box& tile) {
  const Attachment& attachment = *output.attachment;
  const uint32_t channels = (1U << ir::info(attachment.format).channels) - 1;
  withTexelBytes(attachment, [&](auto bytes) {
    if (!output.state.blend && (output.state.writeMask & channels) == channels) {
      packTexels(attachment.format, output.channels, lanesOfWholeGroups(quads.size()),
                 texels_.data());
      return forEachTexel<bytes>(attachment, tile, quads, UINT16_MAX, texels_.data(), kWriteTexel);
    }
    for (size_t first = 0; first < quads.size();) {
      const size_t end = endOfDisjoint(quads, first);
      merge<bytes>(output, quads.first(end), first, tile);
      first = end;
    }
  });
}

size_t ColorWriter::endOfDisjoint(std::span<const Quad> quads, size_t first) {
  size_t end = first;
  for (; end < quads.size() && (taken_[quads[end].index()] & quads[end].coverage) == 0; ++end) {
    taken_[quads[end].index()] |= quads[end].coverage;
  }
  for (size_t i = first; i < end; ++i) taken_[quads[i].index()] = 0;
  return end;
}

/// Merges the quads from `first` on with what is stored. It computes whole groups of lanes.
template <size_t Bytes>
void ColorWriter::merge(const ColorOutput& output, std::span<const Quad> quads, size_t first,
                        const Box& tile) {
  const Attachment& attachment = *output.attachment;
  const ir::Encoding encoding = ir::info(attachment.format).encoding;
  const bool isNormalized = encoding == ir::Encoding::Unorm || encoding == ir::Encoding::Srgb;
  const size_t start = first / kGroupQuads * kGroupQuads;
  const uint32_t lanes = lanesOfWholeGroups(quads.size() - start);
  std::array<const Word*, 4> source = output.channels;
  for (const Word*& channel : source) channel += start * kQuadLanes;
  auto& [r, g, b, a] = stored_;
  const std::array stored{r.data(), g.data(), b.data(), a.data()};
  std::byte* const ours = &texels_[(first - start) * kQuadLanes * Bytes];

  for (uint32_t sample = 0; sample < attachment.samples; ++sample) {
    const auto wanted = static_cast<Coverage>(0xF << (sample * kQuadLanes));
    forEachTexel<Bytes>(attachment, tile, quads.subspan(first), wanted, ours, kReadTexel);
    unpackTexels(attachment.format, texels_.data(), lanes, stored);
    blend(output.state, output.blendConstant, isNormalized, source, stored, lanes);
    packTexels(attachment.format, {r.data(), g.data(), b.data(), a.data()}, lanes, texels_.data());
    forEachTexel<Bytes>(attachment, tile, quads.subspan(first), wanted, ours, kWriteTexel);
  }
}

}  // namespace matiz::sim
