#pragma once

#include "ir/module.hpp"

namespace matiz::wgsl {

/// Replaces the operations that WGSL lacks, or leaves open for some operands, by calls to small
/// functions: Mod, Inverse, IsNan, IsInf, and Smoothstep and Clamp with edges in any order.
/// What it lacks for halves is computed in floats.
void addPolyfills(ir::Module& module);

}  // namespace matiz::wgsl
