#pragma once

// What single operations and meeting ways do to frequencies.

#include <span>
#include <vector>

#include "analysis/frequency.hpp"

namespace matiz::analysis {

/// A value's Fact, and where its components or members differ in frequency, theirs.
struct Facts {
  Fact whole;
  std::vector<Fact> parts;

  static Facts ofParts(std::vector<Fact> parts, ir::ValueId at);
  Fact part(uint32_t index) const;
  std::vector<Fact> split(uint32_t count) const;
  bool operator==(const Facts&) const = default;
};

/// How many parts of a value of this type are kept apart; 0 for none.
uint32_t trackedParts(const ir::Type& type);

uint64_t mixNumbers(uint64_t first, uint64_t second);

Fact sourceFact(Frequency frequency, ir::ValueId cause);

/// Of the sum of two values, made by `at`.
Fact sumOf(const Fact& first, const Fact& second, ir::ValueId at);

/// Of a value that `chooser` picks among others like `value`.
Fact chosenBy(const Fact& value, const Fact& chooser, ir::ValueId at);

/// Of a value that is `first` or `second`, as `chooser` decides.
Facts eitherOf(const Facts& first, const Facts& second, const Fact& chooser, ir::ValueId at);

/// Of the result of `id`, which neither branches, calls nor touches a variable.
Facts resultOf(const ir::Module& module, ir::ValueId id, std::span<const Facts* const> operands);

}  // namespace matiz::analysis
