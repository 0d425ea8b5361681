#pragma once

#include <set>
#include <unordered_map>

#include "ir/module.hpp"

namespace matiz::sim {

/// Finds the variables, globals and pointer parameters that code may store to.
class WrittenVariables {
 public:
  using Roots = std::set<ir::ValueId>;

  explicit WrittenVariables(const ir::Module& module) : module_(module) {}

  /// Those declared outside `block`, which it or its callees write.
  const Roots& in(ir::BlockId block);

 private:
  const ir::Module& module_;
  std::unordered_map<ir::BlockId, Roots> known_;
};

}  // namespace matiz::sim
