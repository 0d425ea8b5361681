#pragma once

#include <span>
#include <vector>

#include "device/webgpu/encode.hpp"

namespace matiz::device::webgpu {

class WebGpuFrame final : public LoadedFrame {
 public:
  WebGpuFrame(const Context& context, const frame::Frame& frame, Resources resources,
              const FramePipelines& pipelines);

  void run() override;
  frame::Image read(frame::TextureId texture, uint32_t level) override;
  frame::Bytes read(frame::BufferId buffer) override;
  std::optional<uint64_t> countFragments() override;

  size_t passCount() const { return passCount_; }
  /// Appends one run to `commands`. Submitting each on its own keeps the copies that restore the
  /// frame out of its passes' times.
  void record(std::span<const QueryPair> queries, std::vector<CommandBuffer>& commands,
              WGPUQuerySet statistics = nullptr) const;

 private:
  const Context& context_;
  frame::Frame frame_;  ///< Less the contents that are on the device, so that they can be freed.
  Resources resources_;
  std::vector<BoundStep> steps_;
  size_t passCount_;
};

}  // namespace matiz::device::webgpu
