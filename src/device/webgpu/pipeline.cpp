#include "device/webgpu/pipeline.hpp"

#include <deque>

#include <fmt/core.h>

#include "device/webgpu/enums.hpp"
#include "frame/passes.hpp"

namespace matiz::device::webgpu {
namespace {

/// Owns the arrays that descriptors point to.
class Describer {
 public:
  explicit Describer(const Context& context) : context_(context) {}

  /// WebGPU has a struct for each stage, and all begin alike.
  template <class State>
  State stage(const WrittenStage& written) {
    std::vector<WGPUConstantEntry>& constants = constants_.emplace_back();
    for (const auto& [key, value] : written.constants)
      constants.push_back({nullptr, toWgpu(key), value});
    return {.module = written.source->module(context_),
            .entryPoint = toWgpu(written.entryPoint),
            .constantCount = constants.size(),
            .constants = constants.data()};
  }

  WGPUVertexState vertex(const WrittenStage& written, const frame::RenderPipeline& state) {
    for (const frame::VertexLayout& layout : state.vertexLayouts) {
      std::vector<WGPUVertexAttribute>& attributes = attributes_.emplace_back();
      for (const auto& [location, format, offset] : layout.attributes) {
        attributes.push_back({toWgpu(format), offset, location});
      }
      buffers_.push_back(
          {layout.perInstance ? WGPUVertexStepMode_Instance : WGPUVertexStepMode_Vertex,
           layout.stride, attributes.size(), attributes.data()});
    }
    auto described = stage<WGPUVertexState>(written);
    described.bufferCount = buffers_.size();
    described.buffers = buffers_.data();
    return described;
  }

  WGPUFragmentState fragment(const WrittenStage& written, const RenderRecipe& render) {
    for (size_t i = 0; i < render.colorFormats.size(); ++i) {
      const auto& [blend, writeMask] = render.state.colors[i];
      targets_.push_back({.format = toWgpu(render.colorFormats[i]),
                          .blend = blend ? &blends_.emplace_back(toWgpu(*blend)) : nullptr,
                          .writeMask = writeMask & WGPUColorWriteMask_All});
    }
    auto described = stage<WGPUFragmentState>(written);
    described.targetCount = targets_.size();
    described.targets = targets_.data();
    return described;
  }

 private:
  const Context& context_;
  std::deque<std::vector<WGPUConstantEntry>> constants_;
  std::deque<std::vector<WGPUVertexAttribute>> attributes_;
  std::vector<WGPUVertexBufferLayout> buffers_;
  std::deque<WGPUBlendState> blends_;
  std::vector<WGPUColorTargetState> targets_;
};

WGPUDepthStencilState describeDepth(const frame::DepthStencilState& state,
                                    ir::TextureFormat format) {
  const bool hasStencil = frame::hasStencil(format);
  return {.format = toWgpu(format),
          .depthWriteEnabled = state.write ? WGPUOptionalBool_True : WGPUOptionalBool_False,
          .depthCompare = toWgpu(state.compare),
          .stencilFront = toWgpu(hasStencil ? state.front : frame::StencilFace{}),
          .stencilBack = toWgpu(hasStencil ? state.back : frame::StencilFace{}),
          .stencilReadMask = state.stencilReadMask,
          .stencilWriteMask = state.stencilWriteMask,
          .depthBias = state.bias,
          .depthBiasSlopeScale = state.biasSlope,
          .depthBiasClamp = state.biasClamp};
}

RenderPipeline createRender(const Context& context, const Pipeline& pipeline,
                            WGPUPipelineLayout layout) {
  const std::vector<WrittenStage>& stages = pipeline.recipe.stages;
  const RenderRecipe& render = *pipeline.recipe.render;
  const frame::RenderPipeline& state = render.state;
  Describer describer(context);
  WGPURenderPipelineDescriptor descriptor{
      .label = toWgpu(pipeline.name),
      .layout = layout,
      .vertex = describer.vertex(stages[0], state),
      .primitive = {.topology = toWgpu(state.topology),
                    .stripIndexFormat = render.stripIndices ? toWgpu(*render.stripIndices)
                                                            : WGPUIndexFormat_Undefined,
                    .frontFace = toWgpu(state.frontFace),
                    .cullMode = toWgpu(state.cull)},
      .multisample = {nullptr, render.samples, state.sampleMask, state.alphaToCoverage}};
  WGPUDepthStencilState depth{};
  if (render.depthFormat) {
    depth = describeDepth(state.depthStencil, *render.depthFormat);
    descriptor.depthStencil = &depth;
  }
  WGPUFragmentState fragment{};
  if (stages.size() > 1) {
    fragment = describer.fragment(stages[1], render);
    descriptor.fragment = &fragment;
  }
  return RenderPipeline(wgpuDeviceCreateRenderPipeline(context.device(), &descriptor));
}

ComputePipeline createCompute(const Context& context, const Pipeline& pipeline,
                              WGPUPipelineLayout layout) {
  Describer describer(context);
  const WGPUComputePipelineDescriptor descriptor{
      .label = toWgpu(pipeline.name),
      .layout = layout,
      .compute = describer.stage<WGPUProgrammableStageDescriptor>(pipeline.recipe.stages[0])};
  return ComputePipeline(wgpuDeviceCreateComputePipeline(context.device(), &descriptor));
}

}  // namespace

void build(const Context& context, Pipeline& pipeline) {
  const std::string doing = fmt::format("build pipeline '{}'", pipeline.name);
  pipeline.groups = createGroupLayouts(context, pipeline.recipe.layout);
  std::vector<WGPUBindGroupLayout> groups;
  groups.reserve(pipeline.groups.size());
  for (const BindGroupLayout& group : pipeline.groups) groups.push_back(group.get());
  const WGPUPipelineLayoutDescriptor descriptor{.bindGroupLayoutCount = groups.size(),
                                                .bindGroupLayouts = groups.data()};
  const PipelineLayout layout(wgpuDeviceCreatePipelineLayout(context.device(), &descriptor));
  context.check(doing);

  const bool renders = pipeline.recipe.render.has_value();
  RenderPipeline render = renders ? createRender(context, pipeline, layout.get()) : nullptr;
  ComputePipeline compute = renders ? nullptr : createCompute(context, pipeline, layout.get());
  context.check(doing);
  pipeline.render = std::move(render);
  pipeline.compute = std::move(compute);
}

}  // namespace matiz::device::webgpu
