#pragma once

#include "ir/module.hpp"

namespace matiz::wgsl::reading {

/// Refuses a call that lets its callee reach one variable in two ways, and write it in one of them.
/// WGSL forbids that, so the IR's passes and GLSL's copied `inout` need not allow for it.
void checkAliasing(const ir::Module& module);

}  // namespace matiz::wgsl::reading
