#include "device/webgpu/webgpu_frame.hpp"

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

void WebGpuFrame::record(std::span<const QueryPair> queries,
                         std::vector<CommandBuffer>& commands) const {
  if (resources_.needRestoring()) {
    commands.push_back(
        context_.record([&](WGPUCommandEncoder encoder) { resources_.restore(encoder, frame_); }));
  }
  commands.push_back(context_.record([&](WGPUCommandEncoder encoder) {
    encodeSteps(encoder, frame_, resources_, steps_, queries);
  }));
}

void WebGpuFrame::run() {
  std::vector<CommandBuffer> commands;
  record({}, commands);
  for (const CommandBuffer& next : commands) context_.submit(next);
  context_.waitForAll();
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
