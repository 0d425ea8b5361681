#include "device/webgpu/encode.hpp"

#include "device/webgpu/enums.hpp"
#include "frame/passes.hpp"

namespace matiz::device::webgpu {
namespace {

/// Sets what differs from the draw before. A pass begins in the state of a default Draw.
void setDynamicState(WGPURenderPassEncoder pass, const frame::Draw& draw, const frame::Draw& before,
                     frame::Extent size) {
  if (draw.viewport != before.viewport) {
    const frame::Viewport v = draw.viewport.value_or(
        frame::Viewport{0, 0, static_cast<float>(size.width), static_cast<float>(size.height)});
    wgpuRenderPassEncoderSetViewport(pass, v.x, v.y, v.width, v.height, v.minDepth, v.maxDepth);
  }
  if (draw.scissor != before.scissor) {
    const frame::Rect r = draw.scissor.value_or(frame::Rect{0, 0, size.width, size.height});
    wgpuRenderPassEncoderSetScissorRect(pass, r.x, r.y, r.width, r.height);
  }
  if (draw.stencilReference != before.stencilReference) {
    wgpuRenderPassEncoderSetStencilReference(pass, draw.stencilReference);
  }
  // wgpu wants this one set before any use, even to zero.
  if (draw.blendConstant != before.blendConstant || !before.pipeline) {
    const WGPUColor color = toWgpu(draw.blendConstant);
    wgpuRenderPassEncoderSetBlendConstant(pass, &color);
  }
}

class StepEncoder {
 public:
  StepEncoder(WGPUCommandEncoder encoder, const frame::Frame& frame, const Resources& resources,
              std::span<const QueryPair> queries, WGPUQuerySet statistics)
      : encoder_(encoder),
        frame_(frame),
        resources_(resources),
        queries_(queries),
        statistics_(statistics) {}

  void encode(const frame::RenderPass& pass, const BoundStep& bound) {
    const RenderPassEncoder encoder = begin(pass, bound);
    const frame::Extent size = frame::targetOf(frame_, pass).size;
    const frame::Draw start;
    if (statistics_ != nullptr) {
      wgpuRenderPassEncoderBeginPipelineStatisticsQuery(encoder.get(), statistics_,
                                                        renderPasses_++);
    }
    for (size_t i = 0; i < pass.draws.size(); ++i) {
      const auto& [pipeline, groups] = bound.calls[i];
      wgpuRenderPassEncoderSetPipeline(encoder.get(), pipeline->render.get());
      for (uint32_t group = 0; group < groups.size(); ++group) {
        wgpuRenderPassEncoderSetBindGroup(encoder.get(), group, groups[group].get(), 0, nullptr);
      }
      setDynamicState(encoder.get(), pass.draws[i], i == 0 ? start : pass.draws[i - 1], size);
      encodeDraw(encoder.get(), pass.draws[i]);
    }
    if (statistics_ != nullptr) wgpuRenderPassEncoderEndPipelineStatisticsQuery(encoder.get());
    wgpuRenderPassEncoderEnd(encoder.get());
  }

  void encode(const frame::ComputePass& pass, const BoundStep& bound) {
    const auto timestamps = nextTimestamps<WGPUComputePassTimestampWrites>();
    const WGPUComputePassDescriptor descriptor{
        .label = toWgpu(pass.name), .timestampWrites = timestamps ? &*timestamps : nullptr};
    const ComputePassEncoder encoder(wgpuCommandEncoderBeginComputePass(encoder_, &descriptor));
    for (size_t i = 0; i < pass.dispatches.size(); ++i) {
      const auto& [pipeline, groups] = bound.calls[i];
      wgpuComputePassEncoderSetPipeline(encoder.get(), pipeline->compute.get());
      for (uint32_t group = 0; group < groups.size(); ++group) {
        wgpuComputePassEncoderSetBindGroup(encoder.get(), group, groups[group].get(), 0, nullptr);
      }
      if (const auto& indirect = pass.dispatches[i].indirect) {
        wgpuComputePassEncoderDispatchWorkgroupsIndirect(
            encoder.get(), resources_[indirect->buffer], indirect->offset);
      } else {
        const auto [x, y, z] = pass.dispatches[i].workgroups;
        wgpuComputePassEncoderDispatchWorkgroups(encoder.get(), x, y, z);
      }
    }
    wgpuComputePassEncoderEnd(encoder.get());
  }

  void encode(const frame::BufferWrite& write, const BoundStep& bound) const {
    wgpuCommandEncoderCopyBufferToBuffer(encoder_, bound.bytes.get(), 0, resources_[write.buffer],
                                         write.offset, write.bytes->size());
  }

  void encode(const frame::BufferCopy& copy, const BoundStep&) const {
    wgpuCommandEncoderCopyBufferToBuffer(encoder_, resources_[copy.from.buffer], copy.from.offset,
                                         resources_[copy.to], copy.toOffset,
                                         frame::sizeOf(frame_, copy.from));
  }

  void encode(const frame::TextureCopy& copy, const BoundStep&) const {
    const auto describe = [&](const frame::TexelPosition& at) {
      const auto [x, y, z] = at.origin;
      return WGPUTexelCopyTextureInfo{
          resources_[at.texture], at.level, {x, y, z}, WGPUTextureAspect_All};
    };
    const WGPUTexelCopyTextureInfo from = describe(copy.from);
    const WGPUTexelCopyTextureInfo to = describe(copy.to);
    const WGPUExtent3D size = toWgpu(copy.size);
    wgpuCommandEncoderCopyTextureToTexture(encoder_, &from, &to, &size);
  }

 private:
  template <class Writes>
  std::optional<Writes> nextTimestamps() {
    if (queries_.empty()) return std::nullopt;
    const QueryPair pair = queries_.front();
    queries_ = queries_.subspan(1);
    return Writes{pair.set, pair.first, pair.first + 1};
  }

  WGPURenderPassDepthStencilAttachment describe(const frame::DepthAttachment& depth,
                                                WGPUTextureView view) const {
    const bool hasStencil = frame::hasStencil(frame_.textures[depth.view.texture].format);
    if (depth.readOnly) return {.view = view, .depthReadOnly = 1, .stencilReadOnly = hasStencil};
    return {.view = view,
            .depthLoadOp = toWgpu(depth.load),
            .depthStoreOp = toWgpu(depth.store),
            .depthClearValue = depth.clear,
            .stencilLoadOp = hasStencil ? toWgpu(depth.stencilLoad) : WGPULoadOp_Undefined,
            .stencilStoreOp = hasStencil ? toWgpu(depth.stencilStore) : WGPUStoreOp_Undefined,
            .stencilClearValue = depth.stencilClear};
  }

  RenderPassEncoder begin(const frame::RenderPass& pass, const BoundStep& bound) {
    std::vector<WGPURenderPassColorAttachment> colors;
    for (size_t i = 0; i < pass.colors.size(); ++i) {
      const frame::ColorAttachment& color = pass.colors[i];
      const bool is3D = frame_.textures[color.view.texture].dimension == ir::Dimension::D3;
      colors.push_back({.view = bound.colors[i].get(),
                        .depthSlice = is3D ? color.view.firstLayer : WGPU_DEPTH_SLICE_UNDEFINED,
                        .resolveTarget = bound.resolves[i].get(),
                        .loadOp = toWgpu(color.load),
                        .storeOp = toWgpu(color.store),
                        .clearValue = toWgpu(color.clear)});
    }
    WGPURenderPassDepthStencilAttachment depth{};
    if (pass.depth) depth = describe(*pass.depth, bound.depth.get());
    const auto timestamps = nextTimestamps<WGPURenderPassTimestampWrites>();
    const WGPURenderPassDescriptor descriptor{
        .label = toWgpu(pass.name),
        .colorAttachmentCount = colors.size(),
        .colorAttachments = colors.data(),
        .depthStencilAttachment = pass.depth ? &depth : nullptr,
        .timestampWrites = timestamps ? &*timestamps : nullptr};
    return RenderPassEncoder(wgpuCommandEncoderBeginRenderPass(encoder_, &descriptor));
  }

  /// wgpu-native aborts on a size of zero, and only a draw that reads nothing has one.
  uint64_t boundSize(const frame::BufferRange& range) const {
    const uint64_t size = frame::sizeOf(frame_, range);
    return size == 0 ? WGPU_WHOLE_SIZE : size;
  }

  void encodeDraw(WGPURenderPassEncoder pass, const frame::Draw& draw) const {
    for (uint32_t slot = 0; slot < draw.vertexBuffers.size(); ++slot) {
      const frame::BufferRange& range = draw.vertexBuffers[slot];
      wgpuRenderPassEncoderSetVertexBuffer(pass, slot, resources_[range.buffer], range.offset,
                                           boundSize(range));
    }
    if (draw.indices) {
      const frame::BufferRange& range = draw.indices->buffer;
      wgpuRenderPassEncoderSetIndexBuffer(pass, resources_[range.buffer],
                                          toWgpu(draw.indices->format), range.offset,
                                          boundSize(range));
    }
    if (draw.indirect) {
      const auto drawIndirect = draw.indices ? wgpuRenderPassEncoderDrawIndexedIndirect
                                             : wgpuRenderPassEncoderDrawIndirect;
      drawIndirect(pass, resources_[draw.indirect->buffer], draw.indirect->offset);
    } else if (draw.indices) {
      wgpuRenderPassEncoderDrawIndexed(pass, draw.count, draw.instanceCount, draw.first,
                                       draw.indices->baseVertex, draw.firstInstance);
    } else {
      wgpuRenderPassEncoderDraw(pass, draw.count, draw.instanceCount, draw.first,
                                draw.firstInstance);
    }
  }

  WGPUCommandEncoder encoder_;
  const frame::Frame& frame_;
  const Resources& resources_;
  std::span<const QueryPair> queries_;
  WGPUQuerySet statistics_;
  uint32_t renderPasses_ = 0;
};

}  // namespace

void encodeSteps(WGPUCommandEncoder encoder, const frame::Frame& frame, const Resources& resources,
                 std::span<const BoundStep> steps, std::span<const QueryPair> queries,
                 WGPUQuerySet statistics) {
  StepEncoder stepEncoder(encoder, frame, resources, queries, statistics);
  for (size_t i = 0; i < steps.size(); ++i) {
    std::visit([&](const auto& step) { stepEncoder.encode(step, steps[i]); }, frame.steps[i]);
  }
}

}  // namespace matiz::device::webgpu
