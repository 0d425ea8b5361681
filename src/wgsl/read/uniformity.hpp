#pragma once

#include "ir/module.hpp"

namespace matiz::wgsl::reading {

/// Refuses a barrier that only some invocations of a workgroup may reach, which can hang a GPU.
/// It is a little more exact than WGSL's own analysis, so it refuses nothing that is valid.
void checkBarriers(const ir::Module& module, const ir::EntryPoint& entry);

}  // namespace matiz::wgsl::reading
