#include "sim/raster/depth_tile.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "frame/passes.hpp"

namespace matiz::sim {
namespace {

using frame::Compare;
using frame::StencilOp;

class Comparison {
 public:
  explicit Comparison(Compare compare)
      : ifLess_(accepts(compare, Compare::Less)),
        ifEqual_(accepts(compare, Compare::Equal)),
        ifGreater_(accepts(compare, Compare::Greater)) {}

  /// The pixels for which it holds.
  uint32_t operator()(QuadInts given, QuadInts stored) const {
    return signsOf(((given < stored) & ifLess_) | ((given == stored) & ifEqual_) |
                   ((given > stored) & ifGreater_));
  }

 private:
  /// Each Compare is the sum of the three outcomes that it accepts.
  static QuadInts accepts(Compare compare, Compare outcome) {
    static_assert(Compare::Less == Compare{1} && Compare::Equal == Compare{2} &&
                  Compare::Greater == Compare{4});
    return (QuadInts{} + (static_cast<int32_t>(compare) & static_cast<int32_t>(outcome))) != 0;
  }

  QuadInts ifLess_;
  QuadInts ifEqual_;
  QuadInts ifGreater_;
};

/// Stored depths are in the same order as their bits, whatever the format.
QuadInts keysOf(QuadFloats depths, double greatestKey) {
  if (greatestKey == 0) return std::bit_cast<QuadInts>(depths);
  using QuadDoubles = double __attribute__((vector_size(32)));
  return __builtin_convertvector((__builtin_convertvector(depths, QuadDoubles) * greatestKey) + 0.5,
                                 QuadInts);
}

/// From four samples of each pixel to four pixels of each sample, or back.
std::array<QuadInts, 4> transposed(const QuadInts* rows) {
  const auto column = [&](int i) {
    return QuadInts{rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
  };
  return {column(0), column(1), column(2), column(3)};
}

struct DepthOnPlane {
  Planes planes;

  QuadFloats operator()(Quad quad, Point eighths) const {
    return planes.depthAt(planes.position(quad, eighths));
  }
};

uint8_t applied(StencilOp op, uint8_t stored, uint8_t reference) {
  switch (op) {
    case StencilOp::Keep: return stored;
    case StencilOp::Zero: return 0;
    case StencilOp::Replace: return reference;
    case StencilOp::Invert: return ~stored;
    case StencilOp::IncrementClamp: return std::min(stored + 1, UINT8_MAX);
    case StencilOp::DecrementClamp: return std::max(stored - 1, 0);
    case StencilOp::IncrementWrap: return stored + 1;
    case StencilOp::DecrementWrap: return stored - 1;
  }
  return stored;
}

/// A texel holds its depth in the low bits, and its stencil right above them.
uint32_t depthBitsOf(ir::TextureFormat format) {
  switch (format) {
    case ir::TextureFormat::Depth16Unorm: return 16;
    case ir::TextureFormat::Depth24Plus:
    case ir::TextureFormat::Depth24PlusStencil8: return 24;
    default: return 32;
  }
}

}  // namespace

DepthTest::DepthTest(const frame::DepthStencilState& given, uint32_t stencilReference,
                     ir::TextureFormat format, bool isReadOnly)
    : state(given), reference(static_cast<uint8_t>(stencilReference)), writes(given.write) {
  if (!frame::hasStencil(format)) return;
  if (isReadOnly) state.stencilWriteMask = 0;
  for (const frame::StencilFace& face : {state.front, state.back}) {
    usesStencil |= face != frame::StencilFace{};
    if (state.stencilWriteMask == 0) continue;
    writesOnFailure |= face.fail != StencilOp::Keep || face.depthFail != StencilOp::Keep;
    writes |= writesOnFailure || face.pass != StencilOp::Keep;
  }
}

template <class Visit>
void DepthTile::forEachTexel(const Visit& visit) {
  withTexelBytes(*attachment_, [&](auto bytes) {
    const uint32_t samples = attachment_->samples;
    const auto width = static_cast<uint8_t>(tile_.width());
    const auto height = static_cast<uint8_t>(tile_.height());
    for (uint8_t y = 0; y < height; ++y) {
      std::byte* texel = attachment_->at(tile_.left, tile_.top + y);
      const uint32_t rowStart = Quad{0, static_cast<uint8_t>(y & ~1)}.index();
      for (uint8_t x = 0; x < width; ++x) {
        const uint32_t first = (rowStart + (x / 2)) * samples;
        for (uint32_t slot = first; slot < first + samples; ++slot, texel += bytes) {
          visit(texel, std::min<size_t>(bytes, sizeof(uint64_t)), slot, (y % 2 * 2) + (x % 2));
        }
      }
    }
  });
}

/// Most tiles are whole quads of 32 bits with no stencil, and those are copied a row at a time.
template <bool Stores>
bool DepthTile::copyWholeQuads() {
  const Attachment attachment = *attachment_;
  const Box tile = tile_;
  if (attachment.format != ir::TextureFormat::Depth32Float &&
      attachment.format != ir::TextureFormat::Depth24Plus) {
    return false;
  }
  if (tile.width() % 2 != 0 || tile.height() % 2 != 0) return false;
  const auto copyQuad = [&](std::byte* top, void* quad, size_t rowBytes) {
    for (std::byte* row : {top, top + attachment.rowBytes}) {
      std::byte* half = static_cast<std::byte*>(quad) + (row == top ? 0 : rowBytes);
      std::memcpy(Stores ? row : half, Stores ? half : row, rowBytes);
    }
  };
  for (int32_t y = 0; y < tile.height(); y += 2) {
    QuadInts* keys = &keys_[Quad{0, static_cast<uint8_t>(y)}.index() * attachment.samples];
    for (int32_t x = 0; x < tile.width(); x += 2, keys += attachment.samples) {
      std::byte* top = attachment.at(tile.left + x, tile.top + y);
      if (attachment.samples == 1) {
        copyQuad(top, keys, sizeof(QuadInts) / 2);
        continue;
      }
      std::array<QuadInts, 4> pixels = transposed(keys);
      copyQuad(top, pixels.data(), sizeof pixels / 2);
      if (!Stores) std::ranges::copy(transposed(pixels.data()), keys);
    }
  }
  return true;
}

void DepthTile::load(const Attachment& attachment, const Box& tile, std::optional<float> depth,
                     std::optional<uint32_t> stencil) {
  attachment_ = &attachment;
  tile_ = tile;
  const uint32_t bits = depthBitsOf(attachment.format);
  const uint64_t depthMask = (uint64_t{1} << bits) - 1;
  greatestKey_ = bits == 32 ? 0 : static_cast<double>(depthMask);
  if (!frame::hasStencil(attachment.format)) stencil.reset();
  isChanged_ = depth || stencil;

  const bool reads = !depth || (!stencil && frame::hasStencil(attachment.format));
  if (reads && !copyWholeQuads<false>()) {
    forEachTexel([=, this](const std::byte* texel, size_t bytes, uint32_t slot, uint32_t pixel) {
      uint64_t stored = 0;
      std::memcpy(&stored, texel, bytes);
      keys_[slot][pixel] = static_cast<int32_t>(stored & depthMask);
      stencils_[slot][pixel] = static_cast<uint8_t>(stored >> bits);
    });
  }
  const size_t slots = size_t{kTileQuads} * attachment.samples;
  if (depth)
    std::fill_n(keys_.begin(), slots, keysOf(clamped(QuadFloats{} + *depth, 0, 1), greatestKey_));
  if (stencil) std::memset(stencils_.data(), static_cast<uint8_t>(*stencil), slots * kQuadLanes);
}

void DepthTile::store(bool discardsDepth, bool discardsStencil) {
  const bool hasStencil = frame::hasStencil(attachment_->format);
  if (discardsDepth && (discardsStencil || !hasStencil)) return clear(*attachment_, tile_, {});
  if (!isChanged_ && !discardsDepth && !(discardsStencil && hasStencil)) return;
  if (copyWholeQuads<true>()) return;
  const uint32_t bits = depthBitsOf(attachment_->format);
  const uint32_t depthMask = discardsDepth ? 0 : UINT32_MAX;
  const uint64_t stencilMask = discardsStencil || !hasStencil ? 0 : UINT8_MAX;
  forEachTexel([=, this](std::byte* texel, size_t bytes, uint32_t slot, uint32_t pixel) {
    const uint64_t stored =
        (keys_[slot][pixel] & depthMask) | ((stencils_[slot][pixel] & stencilMask) << bits);
    std::memcpy(texel, &stored, bytes);
  });
}

uint32_t DepthTile::testStencil(const DepthTest& test, uint32_t slot, uint32_t pixels,
                                uint32_t nearEnough, bool isFront, bool commits) {
  const frame::StencilFace& face = isFront ? test.state.front : test.state.back;
  std::array<uint8_t, kQuadLanes>& stored = stencils_[slot];
  const auto readMask = static_cast<int32_t>(test.state.stencilReadMask);
  const uint32_t accepted =
      Comparison(face.compare)(QuadInts{} + (test.reference & readMask),
                               QuadInts{stored[0], stored[1], stored[2], stored[3]} & readMask);
  forEachBit(commits && test.writes ? pixels : 0, [&](uint32_t pixel) {
    const StencilOp ifAccepted = ((nearEnough >> pixel) & 1) != 0 ? face.pass : face.depthFail;
    const StencilOp op = ((accepted >> pixel) & 1) != 0 ? ifAccepted : face.fail;
    const uint8_t changed = stored[pixel] ^ applied(op, stored[pixel], test.reference);
    stored[pixel] ^= changed & test.state.stencilWriteMask;
  });
  return pixels & nearEnough & accepted;
}

/// `depthAt` is given a quad, and a place within its pixels.
template <class DepthAt>
void DepthTile::testEach(const DepthTest& test, std::span<Quad> quads, bool isFront, bool commits,
                         DepthAt depthAt) {
  isChanged_ |= commits && test.writes;
  const Comparison passes(test.state.compare);
  const bool writesDepth = commits && test.state.write;
  const bool usesStencil = test.usesStencil;
  const double greatestKey = greatestKey_;
  const auto testAt = [&]<uint32_t Samples>() {
    for (Quad& quad : quads) {
      const Quad given = quad;
      uint32_t coverage = 0;
#pragma GCC unroll 4
      for (uint32_t sample = 0; sample < Samples; ++sample) {
        const uint32_t slot = (given.index() * Samples) + sample;
        const uint32_t pixels = (given.coverage >> (sample * kQuadLanes)) & 0xF;
        const QuadInts keys = keysOf(depthAt(quad, samplePosition(Samples, sample)), greatestKey);
        uint32_t passed = pixels & passes(keys, keys_[slot]);
        if (usesStencil) passed = testStencil(test, slot, pixels, passed, isFront, commits);
        if (writesDepth) keys_[slot] = maskOf(passed) ? keys : keys_[slot];
        coverage |= passed << (sample * kQuadLanes);
      }
      quad.coverage = static_cast<Coverage>(coverage);
    }
  };
  if (attachment_->samples == 1) return testAt.template operator()<1>();
  testAt.template operator()<kMostSamples>();
}

void DepthTile::test(const DepthTest& test, std::span<Quad> quads, const Planes& planes,
                     bool isFront) {
  testEach(test, quads, isFront, true, DepthOnPlane{planes});
}

void DepthTile::test(const DepthTest& test, std::span<Quad> quads, const Word* depths,
                     const DepthRange& range, bool isFront) {
  testEach(test, quads, isFront, true, [&](const Quad& quad, Point) {
    const Word* lanes = depths + ((&quad - quads.data()) * kQuadLanes);
    return clamped(loadQuad<QuadFloats>(lanes), range.least, range.greatest);
  });
}

std::span<Quad> DepthTile::keepPassing(const DepthTest& test, std::span<Quad> quads,
                                       const Planes& planes, bool isFront, bool commits) {
  testEach(test, quads, isFront, commits, DepthOnPlane{planes});
  return withCoverage(quads);
}

}  // namespace matiz::sim
