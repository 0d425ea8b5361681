#pragma once

#include <memory>
#include <span>
#include <vector>

#include "device/webgpu/pipeline.hpp"

namespace matiz::device::webgpu {

/// For each step of a frame, the pipeline of each of its draws or dispatches.
using FramePipelines = std::vector<std::vector<std::shared_ptr<Pipeline>>>;

/// Gives equal recipes one Pipeline.
class PipelineCache {
 public:
  explicit PipelineCache(const DeviceInfo& device) : device_(device) {}

  /// For valid frames. New pipelines are not built yet.
  std::vector<FramePipelines> plan(std::span<const frame::Frame> frames);

 private:
  using Pipelines = std::vector<std::shared_ptr<Pipeline>>;

  Pipelines plan(const frame::Frame& frame, const frame::RenderPass& pass);
  Pipelines plan(const frame::Frame& frame, const frame::ComputePass& pass);
  void addStage(Recipe& recipe, const frame::Shader& shader) const;
  std::shared_ptr<Pipeline> intern(const std::string& name, Recipe recipe);

  const DeviceInfo& device_;
  Shaders shaders_;
  BuildCache<Pipeline> pipelines_;
};

}  // namespace matiz::device::webgpu
