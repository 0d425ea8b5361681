#include "sim/raster/bins.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace matiz::sim {

Box TileGrid::box(uint32_t tile) const {
  const auto left = static_cast<int32_t>(tile % columns()) * kTileSide;
  const auto top = static_cast<int32_t>(tile / columns()) * kTileSide;
  return Box{left, top, left + kTileSide, top + kTileSide} &
         Box{0, 0, static_cast<int32_t>(size.width), static_cast<int32_t>(size.height)};
}

std::vector<bool> TileGrid::sample(double share) const {
  // Roberts's R2 dither: any number of its lowest values lie evenly apart.
  std::vector<std::pair<uint32_t, uint32_t>> ranked(count());
  for (uint32_t tile = 0; tile < count(); ++tile) {
    const uint32_t column = tile % columns();
    const uint32_t row = tile / columns();
    ranked[tile] = {((column + 1) * 0xC13FA9A9U) + ((row + 1) * 0x91E10DA5U), tile};
  }
  std::ranges::sort(ranked);
  ranked.resize(static_cast<size_t>(std::clamp<double>(std::round(share * count()), 1, count())));
  std::vector<bool> chosen(count());
  for (const auto& [rank, tile] : ranked) chosen[tile] = true;
  return chosen;
}

void Binner::bin(std::span<const Primitive> primitives, std::vector<Bin>& bins) {
  constexpr uint32_t kSide = kTileSide;
  bins.clear();
  for (uint32_t first = 0; first < primitives.size(); first += 64) {
    const size_t opened = bins.size();
    for (uint32_t i = 0; i < 64 && first + i < primitives.size(); ++i) {
      const Box& box = primitives[first + i].box;
      for (uint32_t row = box.top / kSide; row <= (box.bottom - 1) / kSide; ++row) {
        for (uint32_t column = box.left / kSide; column <= (box.right - 1) / kSide; ++column) {
          const uint32_t tile = (row * columns_) + column;
          if (open_[tile] == 0) bins.push_back({tile, first});
          open_[tile] |= uint64_t{1} << i;
        }
      }
    }
    for (Bin& bin : std::span(bins).subspan(opened)) {
      bin.primitives = std::exchange(open_[bin.tile], 0);
    }
  }
}

}  // namespace matiz::sim
