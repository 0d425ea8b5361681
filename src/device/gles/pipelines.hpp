#pragma once

#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "device/gles/program.hpp"
#include "device/sharing.hpp"
#include "glsl/writer.hpp"

namespace matiz::device::gles {

/// A RenderPipeline's shaders on the device.
struct Pipeline {
  std::shared_ptr<Program> program;
  std::vector<Reflection::Resource> resources;  ///< Of both stages.
};
using FramePipelines = std::map<frame::RenderPipelineId, Pipeline>;

/// Writes each shader once for as long as its module lives, and gives equal texts one Program.
class PipelineCache {
 public:
  /// For valid frames: the pipelines that each draws with. Throws an input Error for a frame that
  /// needs what GLSL ES 3.00 lacks.
  std::vector<FramePipelines> build(const Context& context, std::span<const frame::Frame> frames);

 private:
  /// A Shader that does not keep its module alive.
  using Key = std::tuple<Identity, size_t, std::map<std::string, double>>;

  void writeAll(std::span<const frame::RenderPipeline* const> pipelines, const DeviceInfo& device);
  Pipeline start(const frame::RenderPipeline& pipeline);
  static Key keyOf(const frame::Shader& shader);

  std::map<Key, glsl::Output> written_;
  BuildCache<Program> programs_;
};

}  // namespace matiz::device::gles
