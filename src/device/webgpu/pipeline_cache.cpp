#include "device/webgpu/pipeline_cache.hpp"

#include <algorithm>

#include "frame/passes.hpp"

namespace matiz::device::webgpu {
namespace {

bool writesLocation(const frame::Shader& shader, size_t location) {
  const std::vector<ir::GlobalId>& outputs = shader.entry().outputs;
  return std::any_of(outputs.begin(), outputs.end(), [&](ir::GlobalId id) {
    const ir::StageIo& io = (*shader.module)[id].io;
    return io.builtin == ir::BuiltinValue::None && io.location == location;
  });
}

RenderRecipe renderRecipe(const frame::Frame& frame, const frame::RenderPass& pass,
                          const frame::Draw& draw) {
  const frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
  RenderRecipe recipe{.state = pipeline, .samples = frame::targetOf(frame, pass).samples};
  recipe.state.name.clear();
  recipe.state.vertex = {};
  recipe.state.fragment.reset();
  recipe.state.colors.resize(pass.colors.size());
  for (size_t i = 0; i < pass.colors.size(); ++i) {
    recipe.colorFormats.push_back(frame.textures[pass.colors[i].view.texture].format);
    if (!writesLocation(*pipeline.fragment, i)) recipe.state.colors[i] = {.writeMask = 0};
  }
  if (pass.depth) recipe.depthFormat = frame.textures[pass.depth->view.texture].format;
  if (draw.indices && frame::isStrip(pipeline.topology)) recipe.stripIndices = draw.indices->format;
  return recipe;
}

}  // namespace

std::vector<FramePipelines> PipelineCache::plan(std::span<const frame::Frame> frames) {
  forgetOldest();
  shaders_.writeAll(frames);
  std::vector<FramePipelines> planned;
  for (const frame::Frame& frame : frames) {
    FramePipelines& steps = planned.emplace_back(frame.steps.size());
    for (size_t i = 0; i < steps.size(); ++i) {
      if (const auto* render = std::get_if<frame::RenderPass>(&frame.steps[i])) {
        steps[i] = plan(frame, *render);
      } else if (const auto* compute = std::get_if<frame::ComputePass>(&frame.steps[i])) {
        steps[i] = plan(frame, *compute);
      }
    }
  }
  return planned;
}

PipelineCache::Pipelines PipelineCache::plan(const frame::Frame& frame,
                                             const frame::RenderPass& pass) {
  std::map<frame::RenderPipelineId, std::vector<frame::Slot>> slots;
  Pipelines planned;
  for (const frame::Draw& draw : pass.draws) {
    const frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
    if (!slots.contains(draw.pipeline)) slots[draw.pipeline] = frame::slotsOf(pipeline);
    Recipe recipe{.layout = layoutOf(device_, frame, slots[draw.pipeline], draw.bindings),
                  .render = renderRecipe(frame, pass, draw)};
    addStage(recipe, pipeline.vertex);
    if (pipeline.fragment) addStage(recipe, *pipeline.fragment);
    planned.push_back(intern(pipeline.name, std::move(recipe)));
  }
  return planned;
}

PipelineCache::Pipelines PipelineCache::plan(const frame::Frame& frame,
                                             const frame::ComputePass& pass) {
  Pipelines planned;
  for (const frame::Dispatch& dispatch : pass.dispatches) {
    const auto& [name, shader] = frame.computePipelines[dispatch.pipeline];
    Recipe recipe{.layout = layoutOf(device_, frame, frame::slotsOf(shader), dispatch.bindings)};
    addStage(recipe, shader);
    planned.push_back(intern(name, std::move(recipe)));
  }
  return planned;
}

void PipelineCache::addStage(Recipe& recipe, const frame::Shader& shader) const {
  const WrittenStage& stage = recipe.stages.emplace_back(shaders_.stageOf(shader));
  if (stage.targetHeight) addTargetHeight(recipe.layout, *stage.targetHeight, shader.entry().stage);
}

std::shared_ptr<Pipeline> PipelineCache::intern(const std::string& name, Recipe recipe) {
  const auto found = std::find_if(pipelines_.begin(), pipelines_.end(),
                                  [&](const auto& known) { return known->recipe == recipe; });
  if (found == pipelines_.end()) {
    pipelines_.push_back(std::make_shared<Pipeline>(Pipeline{name, std::move(recipe)}));
  } else {
    std::rotate(found, found + 1, pipelines_.end());
  }
  return pipelines_.back();
}

void PipelineCache::forgetOldest() {
  constexpr ptrdiff_t kKeptWhenIdle = 16;
  const auto recent = pipelines_.end() - std::min(kKeptWhenIdle, std::ssize(pipelines_));
  const auto isIdle = [](const auto& pipeline) { return pipeline.use_count() == 1; };
  pipelines_.erase(std::remove_if(pipelines_.begin(), recent, isIdle), recent);
}

}  // namespace matiz::device::webgpu
