#pragma once

#include "ir/module.hpp"

namespace matiz::device::webgpu {

/// Refuses, with its place, what wgpu-native would refuse with none or would crash a driver with:
/// a uniform buffer whose arrays or structs are off 16-byte boundaries, and too many varyings.
void checkShaderLimits(const ir::Module& module);

}  // namespace matiz::device::webgpu
