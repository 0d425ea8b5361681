#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "frame/pipeline.hpp"
#include "sim/raster/attachment.hpp"
#include "sim/raster/planes.hpp"

namespace matiz::sim {

/// A draw's depth and stencil state, less what its attachment has no use for.
struct DepthTest {
  DepthTest() = default;
  DepthTest(const frame::DepthStencilState& given, uint32_t stencilReference,
            ir::TextureFormat format, bool isReadOnly);

  bool isActive() const { return usesStencil || writes || state.compare != frame::Compare::Always; }

  frame::DepthStencilState state;
  uint8_t reference = 0;
  bool usesStencil = false;
  bool writes = false;  ///< Depth or stencil.
  bool writesOnFailure = false;
};

/// One tile of a depth attachment, laid out by quads while it is drawn to.
class DepthTile {
 public:
  /// Reads what is not cleared. The attachment must last until `store`.
  void load(const Attachment& attachment, const Box& tile, std::optional<float> depth,
            std::optional<uint32_t> stencil);
  /// What is discarded becomes zero.
  void store(bool discardsDepth, bool discardsStencil);

  /// These two take the samples that fail out of each quad's coverage, and write.
  void test(const DepthTest& test, std::span<Quad> quads, const Planes& planes, bool isFront);
  /// With a depth for each lane.
  void test(const DepthTest& test, std::span<Quad> quads, const Word* depths,
            const DepthRange& range, bool isFront);
  /// The same, but gives only the quads that are left. Without `commits` it writes nothing.
  std::span<Quad> keepPassing(const DepthTest& test, std::span<Quad> quads, const Planes& planes,
                              bool isFront, bool commits);

 private:
  template <class DepthAt>
  void testEach(const DepthTest& test, std::span<Quad> quads, bool isFront, bool commits,
                DepthAt depthAt);
  /// Gives those of `pixels` that pass both tests.
  uint32_t testStencil(const DepthTest& test, uint32_t slot, uint32_t pixels, uint32_t nearEnough,
                       bool isFront, bool commits);
  template <class Visit>
  void forEachTexel(const Visit& visit);
  template <bool Stores>
  bool copyWholeQuads();

  const Attachment* attachment_ = nullptr;
  Box tile_;
  double greatestKey_ = 0;  ///< 0 for floats.
  bool isChanged_ = false;
  /// By quad, and then by sample.
  std::array<QuadInts, size_t{kTileQuads} * kMostSamples> keys_{};
  std::array<std::array<uint8_t, kQuadLanes>, size_t{kTileQuads} * kMostSamples> stencils_{};
};

}  // namespace matiz::sim
