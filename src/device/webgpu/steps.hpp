#pragma once

#include <memory>
#include <vector>

#include "device/webgpu/pipeline_cache.hpp"
#include "device/webgpu/resources.hpp"

namespace matiz::device::webgpu {

/// The WebGPU objects that one step needs, made once so that encoding it again is cheap.
struct BoundStep {
  /// A draw or a dispatch.
  struct Call {
    std::shared_ptr<const Pipeline> pipeline;
    std::vector<BindGroup> groups;
  };

  std::vector<Call> calls;
  std::vector<TextureView> colors;
  std::vector<TextureView> resolves;  ///< By colour attachment; null where there is none.
  TextureView depth;
  Buffer bytes;  ///< What a BufferWrite writes.
};

/// One for each step of the frame. Its pipelines must be built.
std::vector<BoundStep> bindSteps(const Context& context, const frame::Frame& frame,
                                 const Resources& resources, const FramePipelines& pipelines);

}  // namespace matiz::device::webgpu
