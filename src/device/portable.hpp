#pragma once

// What every back end decides, or refuses, alike.

#include <string_view>
#include <vector>

#include "device/device.hpp"

namespace matiz::device {

/// The state of each attachment. One that the fragment stage does not write is masked.
std::vector<frame::ColorState> colorStates(const frame::RenderPipeline& pipeline,
                                           const frame::RenderPass& pass);

/// Whether it blends the values of texels, as opposed to picking one or comparing them.
bool filters(const frame::Sampler& sampler);
/// Throws an input Error unless the device filters `format`. `name` is the shader's for it.
void requireFilterable(const DeviceInfo& device, std::string_view name, ir::TextureFormat format);

// Each throws an input Error unless a caller may read that resource back.
const frame::Texture& readable(const frame::Frame& frame, frame::TextureId texture, uint32_t level);
const frame::Buffer& readable(const frame::Frame& frame, frame::BufferId buffer);

frame::Image contentsOf(const frame::Texture& texture, uint32_t level);
frame::Bytes contentsOf(const frame::Buffer& buffer);

}  // namespace matiz::device
