#pragma once

#include "ir/module.hpp"

namespace matiz::analysis {

/// The last write of `depth`, the stage's output, if each that counts stores the depth that the
/// fragment has anyway. Otherwise no id.
ir::ValueId findIdleDepthWrite(const ir::Module& module, const ir::EntryPoint& entry,
                               ir::GlobalId depth);

}  // namespace matiz::analysis
