#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/counts.hpp"
#include "sim/raster/attachment.hpp"
#include "sim/raster/bins.hpp"

namespace matiz::sim {

/// Four bits each, for the pixels of a quad.
struct QuadMarks {
  uint8_t shaded = 0;
  uint8_t edge = 0;
};

/// What a render pass draws to, and what it keeps for each tile. One thread at a time has a tile.
struct Canvas {
  Canvas(const Memory& memory, const frame::RenderPass& renderPass, PixelMaps* pixelMaps);

  void clearColors(uint32_t tile) const;
  /// Resolves and discards colours.
  void storeColors(uint32_t tile) const;
  /// Once all is drawn: covered and edge pixels, and the map of the latter.
  void countPixels(PassCounts& counts) const;

  const frame::RenderPass& pass;
  TileGrid grid;
  uint32_t samples;
  std::vector<Attachment> colors;
  std::vector<std::optional<Attachment>> resolves;
  std::optional<Attachment> depth;

  std::vector<QuadMarks> marks;      ///< kTileQuads for each tile.
  std::vector<uint64_t> lanesSoFar;  ///< By tile.
  PixelMaps* maps;                   ///< Null unless they are kept.
};

}  // namespace matiz::sim
