#pragma once

#include <span>
#include <vector>

#include "transform/hoist/plan.hpp"

namespace matiz::transform::hoist {

/// Neighbouring components of one column of one element of a Value, and where they travel.
struct Piece {
  size_t value = 0;
  uint32_t element = 0;
  uint32_t column = 0;
  uint32_t firstRow = 0;
  uint32_t width = 0;
  size_t varying = 0;
  uint32_t firstComponent = 0;
};

struct PackedVarying {
  ir::Interpolation interpolation = ir::Interpolation::Flat;
  ir::Sampling sampling = ir::Sampling::Center;
  uint32_t width = 0;
};

/// Values in vectors of floats, with no gaps. The pieces of a value, and of a varying, are in
/// order.
struct Packed {
  std::vector<PackedVarying> varyings;
  std::vector<Piece> pieces;
};

Packed pack(const ir::Types& types, std::span<const Value> values);

/// The `width` components from `first` on.
ir::Swizzle componentsFrom(uint32_t first, uint32_t width);

}  // namespace matiz::transform::hoist
