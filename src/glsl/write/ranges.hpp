#pragma once

#include <optional>
#include <unordered_map>

#include "ir/evaluate.hpp"

namespace matiz::glsl::writing {

/// What is plain to see about the values of integers, so that a guard can be left out.
class Ranges {
 public:
  /// Of all the components together.
  struct Range {
    int64_t low = 0;
    int64_t high = 0;

    bool contains(int64_t value) const { return low <= value && value <= high; }
    bool isWithin(int64_t least, int64_t most) const { return least <= low && high <= most; }
  };

  Ranges(const ir::Module& module, ir::Folder& folder) : module_(module), folder_(folder) {}

  /// Learns the counters of the loops in `block`.
  void findCounters(ir::BlockId block);
  Range of(ir::ValueId id, uint32_t depth = 0);

 private:
  void findCounter(const ir::Instruction& loop);
  bool onlyRises(const ir::Instruction& loop, ir::ValueId variable, int64_t last);
  std::optional<Range> ofOperation(const ir::Instruction& instruction, uint32_t depth);

  const ir::Module& module_;
  ir::Folder& folder_;
  std::unordered_map<ir::ValueId, Range> counterLoads_;
};

}  // namespace matiz::glsl::writing
