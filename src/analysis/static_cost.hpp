#pragma once

#include <unordered_map>
#include <vector>

#include "ir/module.hpp"

namespace matiz::analysis {

/// The work of one invocation, guessed from the text alone: counted loops run to their end, other
/// loops a fixed number of rounds, and each arm of a branch equally often.
class StaticCost {
 public:
  StaticCost(const ir::Module& module, const ir::EntryPoint& entry);

  /// 0 for what a driver would fold or remove.
  double runs(ir::ValueId id) const;
  /// In multiply-adds, of which a read counts as several: over all its runs, with its callee and
  /// without its blocks.
  double of(ir::ValueId id) const;
  double total() const { return total_; }

 private:
  const ir::Module& module_;
  std::unordered_map<ir::ValueId, double> runs_;
  std::unordered_map<ir::FunctionId, double> perCall_;
  double total_ = 0;
};

/// The same for one source line.
struct LineCost {
  Location location;
  double operations = 0;  ///< In multiply-adds; a sine or a reciprocal counts as several.
  double reads = 0;
};

/// In order of first appearance, leaving out what a driver would fold or remove.
std::vector<LineCost> staticCostByLine(const ir::Module& module, const ir::EntryPoint& entry);

}  // namespace matiz::analysis
