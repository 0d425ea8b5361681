#pragma once

#include "ir/evaluate.hpp"

namespace matiz::emit {

/// Whether both are constant, and each component of `low` is below that of `high`.
bool areInOrder(ir::Folder& folder, const ir::Module& module, ir::ValueId low, ir::ValueId high,
                bool mayBeEqual);

}  // namespace matiz::emit
