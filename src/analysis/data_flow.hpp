#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "ir/module.hpp"

namespace matiz::analysis {

/// Which values a value is made from, through variables and calls. Unlike a slice, it leaves out
/// the conditions on the way, and can stop at any operation. It errs towards too many.
class DataFlow {
 public:
  using Filter = std::function<bool(ir::ValueId)>;

  DataFlow(const ir::Module& module, ir::FunctionId root);

  /// `id` and all that it is made from. It goes no further back than a value that fails `passes`.
  std::set<ir::ValueId> ancestors(ir::ValueId id, const Filter& passes = {}) const;
  /// The operation that gave this value, seen through names, copies and spread scalars.
  ir::ValueId definition(ir::ValueId id) const;
  /// The variables and globals that a pointer or handle may come from.
  std::set<ir::ValueId> rootsOf(ir::ValueId pointer) const;
  /// The Stores to a variable or global, in the order of their Places.
  std::span<const ir::ValueId> storesTo(ir::ValueId root) const;

 private:
  /// Where an instruction is, in the order of the text.
  struct Place {
    uint32_t order = 0;
    uint32_t blockEnd = 0;  ///< It runs before each instruction from there up to this one.
    uint32_t outerLoopBegin = 0;
    uint32_t outerLoopEnd = 0;  ///< 0 outside loops.
    ir::FunctionId function;
  };

  void number(ir::BlockId block, Place within);
  /// The orders at which it begins and ends. What is outside functions has none.
  std::pair<uint32_t, uint32_t> extentOf(ir::FunctionId function) const;
  std::vector<ir::ValueId> inputsOf(ir::ValueId id) const;
  std::vector<ir::ValueId> valuesLoaded(ir::ValueId load) const;

  const ir::Module& module_;
  std::vector<Place> places_;
  uint32_t next_ = 1;
  /// The arguments of each parameter, the results of each function, the Stores to each variable.
  std::map<ir::ValueId, std::vector<ir::ValueId>> arguments_;
  std::map<ir::FunctionId, std::vector<ir::ValueId>> results_;
  std::map<ir::ValueId, std::vector<ir::ValueId>> stores_;
};

}  // namespace matiz::analysis
