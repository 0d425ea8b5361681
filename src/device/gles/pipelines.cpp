#include "device/gles/pipelines.hpp"

#include "base/parallel.hpp"
#include "frame/passes.hpp"

namespace matiz::device::gles {
namespace {

/// GLES links no program without a fragment stage.
constexpr std::string_view kDepthOnly = "#version 300 es\nvoid main() {}\n";

/// An empty entry for each pipeline that the frame draws with.
FramePipelines usedPipelines(const frame::Frame& frame) {
  FramePipelines used;
  for (size_t i = 0; i < frame.steps.size(); ++i) {
    if (std::holds_alternative<frame::ComputePass>(frame.steps[i])) {
      throw unsupported(fmt::format("compute passes, such as '{}'", frame::passName(frame, i)));
    }
    const auto* pass = std::get_if<frame::RenderPass>(&frame.steps[i]);
    if (pass == nullptr) continue;
    for (const frame::Draw& draw : pass->draws) used.try_emplace(draw.pipeline);
  }
  return used;
}

glsl::Output writeStage(const frame::Shader& shader, const DeviceInfo& device) {
  ir::Module module = *shader.module;
  module.entryPoints = {shader.entry()};
  glsl::Output output =
      glsl::write(std::move(module), {.overrides = shader.overrides, .isSeparate = true});
  // A GPU's low precision is part of its speed. A software driver only imitates it, with halves,
  // which would change the picture and tell nothing about the time. Two samplers are lowp unless
  // told otherwise.
  if (device.software) {
    std::string& text = output.vertex.empty() ? output.fragment : output.vertex;
    text.insert(text.find('\n') + 1,
                "#define lowp highp\n#define mediump highp\n"
                "precision highp sampler2D;\nprecision highp samplerCube;\n");
  }
  return output;
}

}  // namespace

std::vector<FramePipelines> PipelineCache::build(const Context& context,
                                                 std::span<const frame::Frame> frames) {
  std::vector<FramePipelines> built;
  std::vector<const frame::RenderPipeline*> described;
  std::vector<Pipeline*> pipelines;
  built.reserve(frames.size());
  for (const frame::Frame& frame : frames) {
    for (auto& [id, pipeline] : built.emplace_back(usedPipelines(frame))) {
      described.push_back(&frame.renderPipelines[id]);
      pipelines.push_back(&pipeline);
    }
  }
  writeAll(described, context.info());
  programs_.forgetOldest();
  for (size_t i = 0; i < pipelines.size(); ++i) *pipelines[i] = start(*described[i]);
  for (size_t i = 0; i < pipelines.size(); ++i) {
    pipelines[i]->program->finish(context, described[i]->name);
  }
  return built;
}

PipelineCache::Key PipelineCache::keyOf(const frame::Shader& shader) {
  return {{shader.module}, shader.entryIndex, shader.overrides};
}

void PipelineCache::writeAll(std::span<const frame::RenderPipeline* const> pipelines,
                             const DeviceInfo& device) {
  std::erase_if(written_,
                [](const auto& entry) { return std::get<Identity>(entry.first).object.expired(); });
  std::map<Key, const frame::Shader*> missing;
  for (const frame::RenderPipeline* pipeline : pipelines) {
    missing[keyOf(pipeline->vertex)] = &pipeline->vertex;
    if (pipeline->fragment) missing[keyOf(*pipeline->fragment)] = &*pipeline->fragment;
  }
  std::erase_if(missing, [&](const auto& entry) { return written_.contains(entry.first); });

  const std::vector<std::pair<Key, const frame::Shader*>> jobs(missing.begin(), missing.end());
  std::vector<glsl::Output> outputs(jobs.size());
  parallelFor(jobs.size(), [&](size_t i) { outputs[i] = writeStage(*jobs[i].second, device); });
  for (size_t i = 0; i < jobs.size(); ++i) written_[jobs[i].first] = std::move(outputs[i]);
}

Pipeline PipelineCache::start(const frame::RenderPipeline& pipeline) {
  const glsl::Output& vertex = written_.at(keyOf(pipeline.vertex));
  const glsl::Output depthOnly{.fragment = std::string(kDepthOnly)};
  const glsl::Output& fragment =
      pipeline.fragment ? written_.at(keyOf(*pipeline.fragment)) : depthOnly;

  std::vector<Reflection::Resource> resources = vertex.reflection.resources;
  resources.insert(resources.end(), fragment.reflection.resources.begin(),
                   fragment.reflection.resources.end());
  return {programs_.get(
              [&](const Program& known) { return known.isOf(vertex.vertex, fragment.fragment); },
              [&] { return Program(vertex.vertex, fragment.fragment); }),
          std::move(resources)};
}

}  // namespace matiz::device::gles
