#include "transform/hoist/packing.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace matiz::transform::hoist {
namespace {

void addColumn(Piece piece, uint32_t rows, const Value& value, Packed& packed) {
  for (; piece.firstRow < rows; piece.firstRow += piece.width) {
    const PackedVarying* last = packed.varyings.empty() ? nullptr : &packed.varyings.back();
    if (last == nullptr || last->width == 4 || last->interpolation != value.interpolation ||
        last->sampling != value.sampling) {
      packed.varyings.push_back({value.interpolation, value.sampling});
    }
    uint32_t& filled = packed.varyings.back().width;
    piece.varying = packed.varyings.size() - 1;
    piece.firstComponent = filled;
    piece.width = std::min(rows - piece.firstRow, 4 - filled);
    filled += piece.width;
    packed.pieces.push_back(piece);
  }
}

}  // namespace

Packed pack(const ir::Types& types, std::span<const Value> values) {
  // Fours and then twos come first, so that only threes are ever split.
  std::vector<size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) {
    const uint32_t width = types[values[i].type].width;
    return std::tuple(values[i].interpolation, values[i].sampling, width % 2, 4 - width);
  });
  Packed packed;
  for (const size_t i : order) {
    const ir::Type& type = types[values[i].type];
    const uint32_t columns = type.kind == ir::TypeKind::Matrix ? type.count : 1;
    for (uint32_t element = 0; element < values[i].elements(); ++element) {
      for (uint32_t column = 0; column < columns; ++column) {
        addColumn({i, element, column}, type.width, values[i], packed);
      }
    }
  }
  return packed;
}

ir::Swizzle componentsFrom(uint32_t first, uint32_t width) {
  ir::Swizzle swizzle;
  for (uint32_t i = 0; i < width; ++i) swizzle.append(first + i);
  return swizzle;
}

}  // namespace matiz::transform::hoist
