#include "device/webgpu/pipeline_cache.hpp"

#include "device/portable.hpp"
#include "frame/passes.hpp"

namespace matiz::device::webgpu {
namespace {

RenderRecipe renderRecipe(const frame::Frame& frame, const frame::RenderPass& pass,
                          const frame::Draw& draw) {
  const frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
  RenderRecipe recipe{.state = pipeline, .samples = frame::targetOf(frame, pass).samples};
  recipe.state.name.clear();
  recipe.state.vertex = {};
  recipe.state.fragment.reset();
  recipe.state.colors = colorStates(pipeline, pass);
  for (const frame::ColorAttachment& color : pass.colors) {
    recipe.colorFormats.push_back(frame.textures[color.view.texture].format);
  }
  if (pass.depth) recipe.depthFormat = frame.textures[pass.depth->view.texture].format;
  if (draw.indices && frame::isStrip(pipeline.topology)) recipe.stripIndices = draw.indices->format;
  return recipe;
}

}  // namespace

std::vector<FramePipelines> PipelineCache::plan(std::span<const frame::Frame> frames) {
  pipelines_.forgetOldest();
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
  return pipelines_.get([&](const Pipeline& known) { return known.recipe == recipe; },
                        [&] { return Pipeline{name, std::move(recipe)}; });
}

}  // namespace matiz::device::webgpu
