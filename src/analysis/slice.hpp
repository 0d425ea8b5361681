#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ir/module.hpp"

namespace matiz::analysis {

/// One bit for each component, column, member or element of a value. The last bit also stands for
/// all later parts.
using Parts = uint8_t;
constexpr Parts kAllParts = 0xFF;

/// The instructions that must run, and the parts of their results that matter.
class Slice {
 public:
  explicit Slice(const ir::Module& module) : entries_(module.instructions.size()) {}

  /// Instructions made after the slice are in none.
  bool contains(ir::ValueId id) const { return entry(id).needed; }
  Parts demand(ir::ValueId id) const { return entry(id).demand; }

  /// Returns whether that was news.
  bool add(ir::ValueId id, Parts demand);

 private:
  struct Entry {
    bool needed = false;
    Parts demand = 0;
  };

  Entry entry(ir::ValueId id) const {
    return id.index < entries_.size() ? entries_[id.index] : Entry{};
  }

  std::vector<Entry> entries_;
};

struct SliceGoal {
  /// Outputs that must end with the same value.
  std::vector<ir::GlobalId> outputs;
  /// Instructions that must run as often as before, on the same operands.
  std::function<bool(ir::ValueId)> isRoot;
  /// Roots that store, of which only the address matters.
  std::function<bool(ir::ValueId)> isAddressOnly = [](ir::ValueId) { return false; };
};

/// All that `goal` depends on, through values, variables and control flow. It follows the order of
/// stores and single components; a function has one answer for all its callers.
Slice slice(const ir::Module& module, ir::FunctionId root, const SliceGoal& goal);

/// What a driver keeps of the stage: all that its outputs and effects depend on.
Slice liveSlice(const ir::Module& module, const ir::EntryPoint& entry);

/// What decides the addresses, branches and loop counts of `live`. A read with any demand in it
/// steers the shader: other texels would change how much work is done.
Slice steeringSlice(const ir::Module& module, const ir::EntryPoint& entry, const Slice& live);

}  // namespace matiz::analysis
