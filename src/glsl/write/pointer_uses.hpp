#pragma once

#include <map>
#include <utility>

#include "ir/module.hpp"

namespace matiz::glsl::writing {

enum class Direction : uint8_t { In, Out, InOut };

/// What functions do with the memory behind a pointer parameter or a global.
class PointerUses {
 public:
  explicit PointerUses(const ir::Module& module) : module_(module) {}

  /// Out where every call of `function` assigns the whole of it before reading any.
  Direction direction(ir::FunctionId function, ir::ValueId pointer);

 private:
  struct Summary {
    bool isWritten = false;
    bool readsOld = false;
    bool mayKeepOld = false;
  };

  Summary summarize(ir::FunctionId function, ir::ValueId pointer);
  /// Gives whether the memory is assigned at the end of `block`, or that end is never reached.
  bool scan(ir::BlockId block, ir::ValueId pointer, bool isAssigned, Summary& summary);
  bool scanCall(const ir::Instruction& call, ir::ValueId pointer, bool isAssigned,
                Summary& summary);

  const ir::Module& module_;
  std::map<std::pair<ir::FunctionId, ir::ValueId>, Summary> summaries_;
};

}  // namespace matiz::glsl::writing
