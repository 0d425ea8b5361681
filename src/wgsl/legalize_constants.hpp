#pragma once

#include "ir/module.hpp"

namespace matiz::wgsl {

/// WGSL computes whatever is made of constants while it compiles, and refuses what would be
/// harmless at run time. This leaves only constant expressions that both Tint and naga take:
/// others are folded, infinities and NaNs are made at run time, and a constant divisor, shift or
/// index that is out of range becomes one in range with the same effect.
void legalizeConstants(ir::Module& module);

}  // namespace matiz::wgsl
