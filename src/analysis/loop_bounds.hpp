#pragma once

#include <cstdint>
#include <optional>

#include "ir/module.hpp"

namespace matiz::analysis {

/// The most rounds that a Loop can run, if a counter with a constant start, step and bound shows
/// that to be at most `limit`.
std::optional<uint32_t> countedRounds(const ir::Module& module, ir::ValueId loop, uint32_t limit);

/// What a guess of cost takes for a loop whose rounds cannot be counted.
constexpr uint32_t kGuessedRounds = 16;

/// A loop's counter that takes the values `start`, `start + step` and so on.
struct EvenCounter {
  ir::ValueId loop;
  ir::ValueId variable;
  double start = 0;
  double step = 1;
  uint32_t rounds = 0;  ///< At most.
};
std::optional<EvenCounter> evenCounter(const ir::Module& module, ir::ValueId loop, uint32_t limit);

/// Whether such counters prove that one call of `function` runs at most `limit` rounds in all.
bool provablyEnds(const ir::Module& module, ir::FunctionId function, uint32_t limit);

}  // namespace matiz::analysis
