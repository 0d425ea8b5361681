#include "device/webgpu/layout.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "device/portable.hpp"
#include "device/webgpu/enums.hpp"

namespace matiz::device::webgpu {
namespace {

struct Bound {
  const DeviceInfo& device;
  const frame::Frame& frame;
  std::span<const frame::Binding> bindings;

  template <class Resource>
  const Resource& at(ir::BindingPoint point) const {
    return std::get<Resource>(frame::findBinding(bindings, point)->resource);
  }

  WGPUSamplerBindingType samplerType(ir::BindingPoint point) const {
    const frame::Sampler& sampler = frame.samplers[at<frame::SamplerId>(point)];
    if (sampler.compare) return WGPUSamplerBindingType_Comparison;
    return filters(sampler) ? WGPUSamplerBindingType_Filtering
                            : WGPUSamplerBindingType_NonFiltering;
  }

  WGPUTextureSampleType sampleType(const frame::Slot& slot) const {
    const ir::TextureType& type = slot.type->texture;
    if (type.depth) return WGPUTextureSampleType_Depth;

    const bool isFiltered =
        std::any_of(slot.samplers.begin(), slot.samplers.end(), [&](ir::BindingPoint point) {
          return samplerType(point) == WGPUSamplerBindingType_Filtering;
        });
    const frame::Texture& texture = frame.textures[at<frame::TextureView>(slot.point).texture];
    if (isFiltered) requireFilterable(device, slot.name, texture.format);
    if (type.sampled == ir::ScalarKind::Int) return WGPUTextureSampleType_Sint;
    if (type.sampled == ir::ScalarKind::Uint) return WGPUTextureSampleType_Uint;
    return isFiltered ? WGPUTextureSampleType_Float : WGPUTextureSampleType_UnfilterableFloat;
  }
};

WGPUBindGroupLayoutEntry describe(uint32_t binding, const LayoutEntry& entry) {
  const ir::TextureType& type = entry.textureType;
  WGPUBindGroupLayoutEntry described{.binding = binding,
                                     .visibility = entry.visibility,
                                     .buffer = {.type = entry.buffer},
                                     .sampler = {.type = entry.sampler}};
  if (type.storageFormat) {
    described.storageTexture = {nullptr, entry.storage, toWgpu(*type.storageFormat),
                                toWgpu(type.dimension)};
  } else if (entry.texture != WGPUTextureSampleType_BindingNotUsed) {
    described.texture = {nullptr, entry.texture, toWgpu(type.dimension), type.multisampled};
  }
  return described;
}

}  // namespace

Layout layoutOf(const DeviceInfo& device, const frame::Frame& frame,
                const std::vector<frame::Slot>& slots, std::span<const frame::Binding> bindings) {
  const Bound bound{device, frame, bindings};
  Layout layout;
  for (const frame::Slot& slot : slots) {
    LayoutEntry& entry = layout[slot.point];
    entry.visibility |= toWgpu(slot.stage);
    entry.textureType = slot.type->texture;
    if (slot.space == ir::AddressSpace::Uniform) {
      entry.buffer = WGPUBufferBindingType_Uniform;
    } else if (slot.space == ir::AddressSpace::Storage) {
      entry.buffer = slot.access == ir::Access::Read ? WGPUBufferBindingType_ReadOnlyStorage
                                                     : WGPUBufferBindingType_Storage;
    } else if (slot.type->kind == ir::TypeKind::Sampler) {
      entry.sampler = bound.samplerType(slot.point);
    } else if (entry.textureType.storageFormat) {
      entry.storage = toWgpu(slot.access);
    } else if (entry.texture != WGPUTextureSampleType_Float) {  // Else the other stage filters it.
      entry.texture = bound.sampleType(slot);
    }
  }
  return layout;
}

void addTargetHeight(Layout& layout, ir::BindingPoint point, ir::Stage stage) {
  const auto [found, isNew] = layout.try_emplace(point);
  LayoutEntry& entry = found->second;
  if (!isNew && !entry.isTargetHeight) {
    throw inputError(
        "one stage needs group {}, binding {} for the target's height, and the other "
        "uses it; put both stages in one module",
        point.group, point.binding);
  }
  entry.visibility |= toWgpu(stage);
  entry.buffer = WGPUBufferBindingType_Uniform;
  entry.isTargetHeight = true;
}

std::vector<BindGroupLayout> createGroupLayouts(const Context& context, const Layout& layout) {
  std::vector<std::vector<WGPUBindGroupLayoutEntry>> groups;
  for (const auto& [point, entry] : layout) {
    if (point.group >= context.limits().maxBindGroups) {
      throw deviceError("{} has {} bind groups, but a shader uses group {}", context.info().name,
                        context.limits().maxBindGroups, point.group);
    }
    groups.resize(point.group + 1);
    groups.back().push_back(describe(point.binding, entry));
  }
  std::vector<BindGroupLayout> created;
  for (const auto& entries : groups) {
    const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries.size(),
                                                   .entries = entries.data()};
    created.emplace_back(wgpuDeviceCreateBindGroupLayout(context.device(), &descriptor));
    context.check("lay out a shader's bindings");
  }
  return created;
}

}  // namespace matiz::device::webgpu
