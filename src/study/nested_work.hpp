#pragma once

#include <map>
#include <vector>

#include "sim/shader_counts.hpp"

namespace matiz::study {

/// Sums the work inside blocks, with that of the functions that they call.
class NestedWork {
 public:
  struct Sum {
    double operations = 0;
    double lost = 0;

    void add(const Sum& other, double share = 1) {
      operations += share * other.operations;
      lost += share * other.lost;
    }
  };

  explicit NestedWork(const sim::ShaderCounts& counts);

  /// Of the instruction itself, and for a Call its share of the callee's.
  Sum own(ir::ValueId id);
  /// Of its blocks.
  Sum inside(ir::ValueId id);
  Sum of(ir::BlockId block);

 private:
  Sum ofCall(const ir::Instruction& call, const sim::InstructionCounts& ran);

  const ir::Module& module_;
  const std::vector<sim::InstructionCounts>& counts_;
  std::map<ir::FunctionId, sim::InstructionCounts> calls_;
  std::map<ir::BlockId, Sum> sums_;
};

}  // namespace matiz::study
