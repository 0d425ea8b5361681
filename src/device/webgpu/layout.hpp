#pragma once

// Bind group layouts. They are explicit because a layout that WebGPU derives from the text alone
// takes every float texture to be filterable.

#include <map>
#include <span>
#include <vector>

#include "device/webgpu/context.hpp"
#include "frame/slots.hpp"

namespace matiz::device::webgpu {

/// Exactly one of `buffer`, `sampler`, `texture` and `storage` is in use.
struct LayoutEntry {
  WGPUShaderStage visibility = WGPUShaderStage_None;
  WGPUBufferBindingType buffer{};
  WGPUSamplerBindingType sampler{};
  WGPUTextureSampleType texture{};
  WGPUStorageTextureAccess storage{};
  ir::TextureType textureType;
  bool isTargetHeight = false;

  bool operator==(const LayoutEntry&) const = default;
};
using Layout = std::map<ir::BindingPoint, LayoutEntry>;

/// Throws an input Error where a sampler would filter what the device cannot.
Layout layoutOf(const DeviceInfo& device, const frame::Frame& frame,
                const std::vector<frame::Slot>& slots, std::span<const frame::Binding> bindings);

void addTargetHeight(Layout& layout, ir::BindingPoint point, ir::Stage stage);

/// One for each group up to the last that is used.
std::vector<BindGroupLayout> createGroupLayouts(const Context& context, const Layout& layout);

}  // namespace matiz::device::webgpu
