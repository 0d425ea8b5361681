#include "device/webgpu/webgpu_frame.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "device/portable.hpp"
#include "device/webgpu/transfer.hpp"
#include "frame/passes.hpp"

namespace matiz::device::webgpu {

WebGpuFrame::WebGpuFrame(const Context& context, const frame::Frame& frame, Resources resources,
                         const FramePipelines& pipelines)
    : context_(context),
      frame_(frame),
      resources_(std::move(resources)),
      steps_(bindSteps(context, frame, resources_, pipelines)),
      passCount_(frame::passSteps(frame).size()) {
  for (const frame::BufferId id : frame_.buffers.ids()) {
    if (resources_[id] != nullptr) frame_.buffers[id].contents.reset();
  }
  for (const frame::TextureId id : frame_.textures.ids()) {
    if (resources_[id] != nullptr) frame_.textures[id].contents.clear();
  }
}

void WebGpuFrame::record(std::span<const QueryPair> queries, std::vector<CommandBuffer>& commands,
                         WGPUQuerySet statistics) const {
  if (resources_.needRestoring()) {
    commands.push_back(
        context_.record([&](WGPUCommandEncoder encoder) { resources_.restore(encoder, frame_); }));
  }
  commands.push_back(context_.record([&](WGPUCommandEncoder encoder) {
    encodeSteps(encoder, frame_, resources_, steps_, queries, statistics);
  }));
}

void WebGpuFrame::run() {
  std::vector<CommandBuffer> commands;
  record({}, commands);
  for (const CommandBuffer& next : commands) context_.submit(next);
  context_.waitForAll();
}

std::optional<uint64_t> WebGpuFrame::countFragments() {
  const auto feature = static_cast<WGPUFeatureName>(WGPUNativeFeature_PipelineStatisticsQuery);
  if (wgpuDeviceHasFeature(context_.device(), feature) == 0) return std::nullopt;
  const auto passes =
      static_cast<uint32_t>(std::ranges::count_if(frame_.steps, [](const auto& step) {
        return std::holds_alternative<frame::RenderPass>(step);
      }));
  if (passes == 0) return 0;

  const WGPUPipelineStatisticName wanted = WGPUPipelineStatisticName_FragmentShaderInvocations;
  const WGPUQuerySetDescriptorExtras extras{
      {.sType = static_cast<WGPUSType>(WGPUSType_QuerySetDescriptorExtras)}, &wanted, 1};
  const WGPUQuerySetDescriptor descriptor{
      .nextInChain = &extras.chain,
      .type = static_cast<WGPUQueryType>(WGPUNativeQueryType_PipelineStatistics),
      .count = passes};
  const QuerySet statistics(wgpuDeviceCreateQuerySet(context_.device(), &descriptor));
  context_.check("create statistics queries");
  std::vector<CommandBuffer> commands;
  record({}, commands, statistics.get());
  for (const CommandBuffer& next : commands) context_.submit(next);
  context_.waitForAll();

  std::vector<uint64_t> counts(passes);
  const uint64_t size = passes * sizeof(uint64_t);
  const Buffer resolved = context_.createBuffer(
      "statistics", size, WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc);
  context_.download(
      size,
      [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
        wgpuCommandEncoderResolveQuerySet(encoder, statistics.get(), 0, passes, resolved.get(), 0);
        wgpuCommandEncoderCopyBufferToBuffer(encoder, resolved.get(), 0, staging, 0, size);
      },
      [&](std::span<const std::byte> bytes) { std::memcpy(counts.data(), bytes.data(), size); });
  return std::reduce(counts.begin(), counts.end());
}

frame::Image WebGpuFrame::read(frame::TextureId texture, uint32_t level) {
  const frame::Texture& wanted = readable(frame_, texture, level);
  if (resources_[texture] == nullptr) return contentsOf(wanted, level);
  return download(context_, resources_[texture], wanted, level);
}

frame::Bytes WebGpuFrame::read(frame::BufferId buffer) {
  const frame::Buffer& wanted = readable(frame_, buffer);
  if (resources_[buffer] == nullptr) return contentsOf(wanted);
  return download(context_, resources_[buffer], wanted.size);
}

}  // namespace matiz::device::webgpu
