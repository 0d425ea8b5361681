#pragma once

#include <vector>

#include "emit/position.hpp"
#include "ir/module.hpp"

namespace matiz::emit {

/// Says how far an instruction may be delayed. It is shown each function backwards, callees first.
class Conflicts {
 public:
  explicit Conflicts(const ir::Module& module);

  /// Gives the position of the first later instruction that this one must not pass.
  Position add(const ir::Instruction& instruction, Position position);
  /// Ends the function whose instructions were just added.
  void finishFunction(ir::FunctionId function);

 private:
  /// The next accesses to some memory.
  struct Next {
    Position write = kNever;
    Position access = kNever;

    Position touch(bool writes, Position position);
  };

  /// On memory outside functions.
  struct Effects {
    bool reads = false;
    bool writes = false;
  };

  Position touchPointer(ir::ValueId pointer, bool writes, Position position);
  /// An access that may be to any memory outside functions.
  Position touchUnknown(bool writes, Position position);

  const ir::Module& module_;
  std::vector<Next> variables_;
  Next anyGlobal_;
  Next unknownGlobal_;
  Position nextJump_ = kNever;
  std::vector<Effects> functions_;
  Effects current_;
};

}  // namespace matiz::emit
