#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/shader/lower/emitter.hpp"

namespace matiz::sim {

/// A run of the scalars that Variables holds.
struct Variable {
  uint32_t first = 0;
  uint32_t count = 0;
};

/// Variables in registers. Between changes of the mask, a store only notes which register has the
/// value, and a load gives that register, so neither costs anything. Where lanes part or meet, the
/// values that changed are saved in home registers.
class Variables {
 public:
  explicit Variables(Emitter& emit) : emit_(emit) {}

  /// No lane that is outside the scope at `depth` ever reads it.
  Variable declare(const Scalars& initial, uint32_t depth);
  Register load(uint32_t scalar);
  void store(uint32_t scalar, Register value);

  /// Brings the homes of the active lanes up to date.
  void save(std::span<const Variable> variables);
  /// Makes the next load read the home. They must have been saved.
  void forget(std::span<const Variable> variables);

  /// What is known inside a scope does not hold outside it.
  size_t mark() const { return undo_.size(); }
  void rollBack(size_t mark);

 private:
  struct State {
    Register value;
    bool isSaved = false;
  };
  struct Scalar {
    Register home;
    State state;
  };

  void set(uint32_t scalar, State state);

  Emitter& emit_;
  std::vector<Scalar> scalars_;
  std::vector<std::pair<uint32_t, State>> undo_;
};

}  // namespace matiz::sim
