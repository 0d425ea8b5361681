#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "frame/pipeline.hpp"
#include "sim/raster/attachment.hpp"

namespace matiz::sim {

/// One output of a fragment shader, and how a draw writes it.
struct ColorOutput {
  const Attachment* attachment = nullptr;
  frame::ColorState state;
  std::array<double, 4> blendConstant{};
  std::array<const Word*, 4> channels{};  ///< One word for each lane of the batch.
};

/// One thread's room for writing colours.
class ColorWriter {
 public:
  /// Writes the covered samples of a batch's quads, which may overlap, as if one after another.
  void write(const ColorOutput& output, std::span<const Quad> quads, const Box& tile);

 private:
  /// The end of the longest run from `first` in which no sample is covered twice.
  size_t endOfDisjoint(std::span<const Quad> quads, size_t first);
  template <size_t Bytes>
  void merge(const ColorOutput& output, std::span<const Quad> quads, size_t first, const Box& tile);

  std::array<Coverage, kTileQuads> taken_{};
  std::array<LaneWords, 4> stored_{};
  alignas(64) std::array<std::byte, size_t{kMostLanes} * 16> texels_{};
};

}  // namespace matiz::sim
