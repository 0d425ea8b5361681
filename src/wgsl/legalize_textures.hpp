#pragma once

#include "ir/module.hpp"

namespace matiz::wgsl {

/// Gives texture operations the operands that WGSL asks for. It cannot sample integers at all, so
/// such a sample becomes a read of the nearest texel.
void legalizeTextures(ir::Module& module);

}  // namespace matiz::wgsl
