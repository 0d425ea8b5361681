#include "frame/passes.hpp"

#include <algorithm>
#include <span>

#include <fmt/core.h>

namespace matiz::frame {

bool isPass(const Step& step) {
  return std::holds_alternative<RenderPass>(step) || std::holds_alternative<ComputePass>(step);
}

std::vector<size_t> passSteps(const Frame& frame) {
  std::vector<size_t> steps;
  for (size_t i = 0; i < frame.steps.size(); ++i) {
    if (isPass(frame.steps[i])) steps.push_back(i);
  }
  return steps;
}

std::string passName(const Frame& frame, size_t step) {
  const auto* render = std::get_if<RenderPass>(&frame.steps[step]);
  const std::string& name = render ? render->name : std::get<ComputePass>(frame.steps[step]).name;
  if (!name.empty()) return name;
  const auto before = std::span(frame.steps).first(step);
  return fmt::format("pass {}", std::count_if(before.begin(), before.end(), isPass) + 1);
}

std::vector<ShaderUse> shaderUses(const Frame& frame, const Step& step) {
  std::vector<ShaderUse> uses;
  if (const auto* render = std::get_if<RenderPass>(&step)) {
    for (const Draw& draw : render->draws) {
      const RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
      uses.push_back({&pipeline.vertex, &draw.bindings});
      if (pipeline.fragment) uses.push_back({&*pipeline.fragment, &draw.bindings});
    }
  } else if (const auto* compute = std::get_if<ComputePass>(&step)) {
    for (const Dispatch& dispatch : compute->dispatches) {
      uses.push_back({&frame.computePipelines[dispatch.pipeline].compute, &dispatch.bindings});
    }
  }
  return uses;
}

Target targetOf(const Frame& frame, const RenderPass& pass) {
  const TextureView& view = pass.colors.empty() ? pass.depth->view : pass.colors.front().view;
  const Texture& texture = frame.textures[view.texture];
  const Extent size = texture.levelSize(view.firstLevel);
  return {{size.width, size.height}, texture.samples};
}

uint64_t sizeOf(const Frame& frame, const BufferRange& range) {
  return range.size.value_or(frame.buffers[range.buffer].size - range.offset);
}

}  // namespace matiz::frame
