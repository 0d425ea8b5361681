#include "device/webgpu/steps.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

#include "base/round_up.hpp"
#include "device/webgpu/enums.hpp"
#include "device/webgpu/transfer.hpp"
#include "frame/passes.hpp"

namespace matiz::device::webgpu {
namespace {

using Pipelines = FramePipelines::value_type;

class Binder {
 public:
  Binder(const Context& context, const frame::Frame& frame, const Resources& resources)
      : context_(context), frame_(frame), resources_(resources) {}

  BoundStep bind(const frame::RenderPass& pass, const Pipelines& pipelines) {
    height_ = frame::targetOf(frame_, pass).size.height;
    BoundStep bound;
    for (const frame::ColorAttachment& color : pass.colors) {
      bound.colors.push_back(attach(color.view));
      bound.resolves.push_back(color.resolve ? attach(*color.resolve) : nullptr);
    }
    if (pass.depth) bound.depth = attach(pass.depth->view);
    for (size_t i = 0; i < pipelines.size(); ++i) {
      bound.calls.push_back({pipelines[i], groups(*pipelines[i], pass.draws[i].bindings)});
    }
    return bound;
  }

  BoundStep bind(const frame::ComputePass& pass, const Pipelines& pipelines) {
    BoundStep bound;
    for (size_t i = 0; i < pipelines.size(); ++i) {
      bound.calls.push_back({pipelines[i], groups(*pipelines[i], pass.dispatches[i].bindings)});
    }
    return bound;
  }

  BoundStep bind(const frame::BufferWrite& write, const Pipelines&) const {
    return {.bytes = upload(context_, {"write", write.bytes->size(), write.bytes})};
  }

  static BoundStep bind(const auto& /*copy*/, const Pipelines&) { return {}; }

 private:
  TextureView createView(frame::TextureId id, const WGPUTextureViewDescriptor& descriptor) const {
    TextureView view(wgpuTextureCreateView(resources_[id], &descriptor));
    context_.check(fmt::format("view texture '{}'", frame_.textures[id].name));
    return view;
  }

  TextureView attach(const frame::TextureView& view) const {
    // A slice of a 3D texture is chosen by the attachment.
    const bool is3D = frame_.textures[view.texture].dimension == ir::Dimension::D3;
    return createView(view.texture, {.dimension = is3D ? WGPUTextureViewDimension_3D
                                                       : WGPUTextureViewDimension_2D,
                                     .baseMipLevel = view.firstLevel,
                                     .mipLevelCount = 1,
                                     .baseArrayLayer = is3D ? 0 : view.firstLayer,
                                     .arrayLayerCount = 1,
                                     .aspect = WGPUTextureAspect_All});
  }

  WGPUBindGroupEntry entry(const frame::TextureView& view, const LayoutEntry& layout) {
    const frame::Texture& texture = frame_.textures[view.texture];
    const uint32_t restLayers = texture.layers() - view.firstLayer;
    views_.push_back(createView(
        view.texture, {.dimension = toWgpu(layout.textureType.dimension),
                       .baseMipLevel = view.firstLevel,
                       .mipLevelCount = view.levels.value_or(texture.levels - view.firstLevel),
                       .baseArrayLayer = view.firstLayer,
                       .arrayLayerCount = std::min(view.layers.value_or(restLayers), restLayers),
                       .aspect = frame::hasStencil(texture.format) ? WGPUTextureAspect_DepthOnly
                                                                   : WGPUTextureAspect_All}));
    return {.textureView = views_.back().get()};
  }

  WGPUBindGroupEntry entry(const frame::BufferRange& range, const LayoutEntry& layout) const {
    const uint64_t size = frame::sizeOf(frame_, range);
    const uint64_t asUniform =
        std::min(roundUp(size, kBufferPadding), context_.limits().maxUniformBufferBindingSize);
    return {.buffer = resources_[range.buffer],
            .offset = range.offset,
            .size = layout.buffer == WGPUBufferBindingType_Uniform ? asUniform : size / 4 * 4};
  }

  WGPUBindGroupEntry entry(frame::SamplerId id, const LayoutEntry&) {
    Sampler& sampler = samplers_[id];
    if (!sampler) {
      const WGPUSamplerDescriptor descriptor = toWgpu(frame_.samplers[id]);
      sampler.reset(wgpuDeviceCreateSampler(context_.device(), &descriptor));
      context_.check("create a sampler");
    }
    return {.sampler = sampler.get()};
  }

  WGPUBindGroupEntry heightEntry() {
    Buffer& buffer = heights_[height_];
    if (!buffer) {
      const auto height = static_cast<float>(height_);
      frame::Bytes bytes(sizeof height);
      std::memcpy(bytes.data(), &height, sizeof height);
      buffer = upload(context_, {"target height", sizeof height, frame::share(std::move(bytes))});
    }
    return {.buffer = buffer.get(), .size = kBufferPadding};
  }

  std::vector<BindGroup> groups(const Pipeline& pipeline,
                                std::span<const frame::Binding> bindings) {
    std::vector<std::vector<WGPUBindGroupEntry>> entries(pipeline.groups.size());
    for (const auto& slot : pipeline.recipe.layout) {
      const ir::BindingPoint point = slot.first;
      const auto describe = [&](const auto& resource) { return entry(resource, slot.second); };
      entries[point.group].push_back(
          slot.second.isTargetHeight
              ? heightEntry()
              : std::visit(describe, frame::findBinding(bindings, point)->resource));
      entries[point.group].back().binding = point.binding;
    }
    std::vector<BindGroup> created;
    for (size_t i = 0; i < entries.size(); ++i) {
      const WGPUBindGroupDescriptor descriptor{.layout = pipeline.groups[i].get(),
                                               .entryCount = entries[i].size(),
                                               .entries = entries[i].data()};
      created.emplace_back(wgpuDeviceCreateBindGroup(context_.device(), &descriptor));
      context_.check(fmt::format("bind group {} of pipeline '{}'", i, pipeline.name));
    }
    return created;
  }

  const Context& context_;
  const frame::Frame& frame_;
  const Resources& resources_;
  uint32_t height_ = 0;  ///< Of the last render pass.
  // A bind group keeps these alive once it is made.
  std::vector<TextureView> views_;
  std::map<frame::SamplerId, Sampler> samplers_;
  std::map<uint32_t, Buffer> heights_;
};

}  // namespace

std::vector<BoundStep> bindSteps(const Context& context, const frame::Frame& frame,
                                 const Resources& resources, const FramePipelines& pipelines) {
  Binder binder(context, frame, resources);
  std::vector<BoundStep> steps;
  steps.reserve(frame.steps.size());
  for (size_t i = 0; i < frame.steps.size(); ++i) {
    steps.push_back(std::visit([&](const auto& step) { return binder.bind(step, pipelines[i]); },
                               frame.steps[i]));
  }
  return steps;
}

}  // namespace matiz::device::webgpu
