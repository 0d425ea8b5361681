#pragma once

#include <bit>
#include <cstdint>

#include "base/small_vector.hpp"
#include "ir/type.hpp"

namespace matiz::ir {

/// One component of a constant; its type says which view applies. A float is already rounded to
/// its type, a Uint is in [0, 2^32), and a Bool is the integer 0 or 1. All-zero bits are zero.
struct Scalar {
  uint64_t bits = 0;

  static constexpr Scalar ofFloat(double value) { return {std::bit_cast<uint64_t>(value)}; }
  static constexpr Scalar ofInt(int64_t value) { return {static_cast<uint64_t>(value)}; }
  constexpr double asFloat() const { return std::bit_cast<double>(bits); }
  constexpr int64_t asInt() const { return static_cast<int64_t>(bits); }
  constexpr double asNumber(ScalarKind kind) const {
    return isFloat(kind) ? asFloat() : static_cast<double>(asInt());
  }
  bool operator==(const Scalar&) const = default;
};

using Scalars = SmallVector<Scalar, 4>;

/// A value of any constructible type, flattened: members in order, matrices by column.
struct Constant {
  TypeId type;
  Scalars scalars;

  bool operator==(const Constant&) const = default;
};

}  // namespace matiz::ir
