#pragma once

#include "ir/module.hpp"

namespace matiz::device::webgpu {

/// Starts each compute stage by zeroing its workgroup memory, with all invocations sharing the
/// work. WGSL promises those zeros and browsers provide them, but wgpu-native does not.
ir::Module withWorkgroupMemoryCleared(ir::Module module);

}  // namespace matiz::device::webgpu
