#pragma once

#include "device/webgpu/context.hpp"

namespace matiz::device::webgpu {

/// Gives a depth texture its contents. WebGPU lets no bytes be copied into most depth formats, so
/// this draws them.
void drawDepths(const Context& context, WGPUTexture target, const frame::Texture& texture);

}  // namespace matiz::device::webgpu
