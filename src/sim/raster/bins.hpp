#pragma once

// Which primitives may touch which tile of the screen.

#include <cstdint>
#include <span>
#include <vector>

#include "frame/resources.hpp"
#include "sim/raster/primitive.hpp"

namespace matiz::sim {

/// The tiles of a target, numbered row by row.
struct TileGrid {
  frame::Extent size;

  uint32_t columns() const { return (size.width + kTileSide - 1) / kTileSide; }
  uint32_t count() const { return columns() * ((size.height + kTileSide - 1) / kTileSide); }
  Box box(uint32_t tile) const;

  /// Marks about `share` of the tiles and at least one, spread evenly along both axes.
  std::vector<bool> sample(double share) const;
};

/// Of 64 consecutive primitives, those whose bounds touch a tile. With a bit for each, even large
/// primitives take little memory.
struct Bin {
  uint32_t tile = 0;
  uint32_t first = 0;
  uint64_t primitives = 0;
};

class Binner {
 public:
  explicit Binner(const TileGrid& grid) : columns_(grid.columns()), open_(grid.count()) {}

  /// Replaces `bins`. Those of one tile come in the order of their primitives.
  void bin(std::span<const Primitive> primitives, std::vector<Bin>& bins);

 private:
  uint32_t columns_;
  std::vector<uint64_t> open_;  ///< By tile, for the 64 primitives at hand.
};

}  // namespace matiz::sim
