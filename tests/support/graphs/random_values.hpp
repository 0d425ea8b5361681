#pragma once

// The expressions of random programs. C++ evaluates arguments in any order, so each draw from the
// dice is a statement of its own.

#include <cstdint>
#include <random>
#include <vector>

#include "matiz/node.hpp"

namespace matiz::test {

/// The standard's distributions differ between libraries, and its engines do not.
class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  uint32_t below(size_t bound) { return static_cast<uint32_t>(engine_() % bound); }
  bool oneIn(uint32_t chances) { return below(chances) == 0; }
  /// Within 1 of zero, and never a round number that other values might hit exactly.
  double fraction() { return (below(1999) - 999.137) / 1000; }
  template <class List>
  auto among(const List& list) {
    return list[below(std::size(list))];
  }

 private:
  std::mt19937 engine_;
};

class RandomValues {
 public:
  explicit RandomValues(Dice& dice);

  /// A scalar or vector type.
  tsl::Type type();
  /// An expression that may share nodes with any made before.
  tsl::Node make(tsl::Type type, uint32_t depth = 3);

  /// Variables, counters and parameters, and what was computed from them: the caller adds them,
  /// and takes them away as their blocks end.
  std::vector<tsl::Node> scoped;

 private:
  tsl::Node leaf(tsl::Type type);
  tsl::Node constant(tsl::Type type);
  tsl::Node input(tsl::Type type);
  tsl::Node operation(tsl::Type type, uint32_t depth);
  tsl::Node reshaped(tsl::Type type, uint32_t depth);
  tsl::Node real(tsl::Type type, uint32_t depth);
  tsl::Node geometric(tsl::Type type, uint32_t depth);
  tsl::Node integer(tsl::Type type, uint32_t depth);
  tsl::Node boolean(tsl::Type type, uint32_t depth);

  Dice& dice_;
  /// These belong to no block, so one made in a branch turns up in its sibling, or after it.
  std::vector<tsl::Node> free_;
  bool usedScoped_ = false;
  tsl::Node pixel_;
  std::vector<tsl::Node> varyings_;  ///< Few, since each takes one of a device's locations.
};

}  // namespace matiz::test
