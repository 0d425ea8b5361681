#include "device/webgpu/webgpu_frame.hpp"

#include "base/error.hpp"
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
  if (!frame_.textures.contains(texture) || level >= frame_.textures[texture].levels) {
    throw inputError("the frame has no such texture or mip level to read");
  }
  const frame::Texture& wanted = frame_.textures[texture];
  if (resources_[texture] != nullptr) return download(context_, resources_[texture], wanted, level);
  if (wanted.contents.empty()) return frame::Image::blank(wanted.format, wanted.levelSize(level));
  return {wanted.format, wanted.levelSize(level), *wanted.contents.at(level)};
}

frame::Bytes WebGpuFrame::read(frame::BufferId buffer) {
  if (!frame_.buffers.contains(buffer)) throw inputError("the frame has no such buffer to read");
  const frame::Buffer& wanted = frame_.buffers[buffer];
  if (resources_[buffer] != nullptr) return download(context_, resources_[buffer], wanted.size);
  return wanted.contents ? *wanted.contents : frame::Bytes(wanted.size);
}

}  // namespace matiz::device::webgpu
