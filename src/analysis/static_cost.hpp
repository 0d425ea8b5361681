#pragma once

#include <vector>

#include "ir/module.hpp"

namespace matiz::analysis {

/// The work of one invocation on one source line, guessed from the text alone: counted loops run
/// to their end, other loops a fixed number of rounds, and each arm of a branch equally often.
struct LineCost {
  Location location;
  double operations = 0;  ///< In multiply-adds; a sine or a reciprocal counts as several.
  double reads = 0;
};

/// In order of first appearance, leaving out what a driver would fold or remove.
std::vector<LineCost> staticCostByLine(const ir::Module& module, const ir::EntryPoint& entry);

}  // namespace matiz::analysis
