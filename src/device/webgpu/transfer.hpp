#pragma once

// Buffers and textures on the device, and their bytes to it and back.

#include "device/webgpu/context.hpp"

namespace matiz::device::webgpu {

/// Buffers are padded to this, since WGSL may round a uniform struct's size up to it.
constexpr uint64_t kBufferPadding = 16;

// These hold their initial contents, and can be copied from and to.
Buffer upload(const Context& context, const frame::Buffer& buffer);
Texture upload(const Context& context, const frame::Texture& texture, WGPUTextureUsage usage);

frame::Bytes download(const Context& context, WGPUBuffer buffer, uint64_t size);
frame::Image download(const Context& context, WGPUTexture source, const frame::Texture& texture,
                      uint32_t level);

}  // namespace matiz::device::webgpu
