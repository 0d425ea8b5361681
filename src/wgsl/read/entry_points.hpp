#pragma once

#include "wgsl/read/context.hpp"

namespace matiz::wgsl::reading {

/// Makes an Input of each parameter or member of one, and Outputs of the result in the same way.
ir::EntryPoint declareEntryPoint(Context& context, const Declaration& function, ir::Stage stage,
                                 const Attribute* workgroupSize);

/// Refuses what the entry point reaches but its stage does not have, and bindings used twice.
void checkStageRules(const Context& context, const ir::EntryPoint& entry);

}  // namespace matiz::wgsl::reading
