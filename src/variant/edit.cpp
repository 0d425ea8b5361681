#include "variant/edit.hpp"

#include <set>
#include <utility>

#include "base/error.hpp"
#include "ir/validate.hpp"
#include "transform/entry_point.hpp"

namespace matiz::variant {

frame::Shader edited(const frame::Shader& shader, const ShaderEdit& edit) {
  auto module = std::make_shared<ir::Module>(*shader.module);
  module->entryPoints = {shader.entry()};
  transform::separateCallTree(*module, module->entryPoints.front());
  edit(*module, module->entryPoints.front());
  ir::validate(*module);
  return {.module = std::move(module), .overrides = shader.overrides};
}

const frame::RenderPass& onlyPass(const frame::Frame& frame) {
  if (frame.steps.size() != 1 || !std::holds_alternative<frame::RenderPass>(frame.steps.front())) {
    throw internalError("an experiment needs a frame of one render pass");
  }
  return std::get<frame::RenderPass>(frame.steps.front());
}

frame::RenderPass& onlyPass(frame::Frame& frame) {
  return const_cast<frame::RenderPass&>(onlyPass(std::as_const(frame)));
}

void editFragmentShaders(frame::Frame& frame, const ShaderEdit& edit) {
  std::set<frame::RenderPipelineId> done;
  for (const frame::Draw& draw : onlyPass(frame).draws) {
    std::optional<frame::Shader>& fragment = frame.renderPipelines[draw.pipeline].fragment;
    if (fragment && done.insert(draw.pipeline).second) fragment = edited(*fragment, edit);
  }
}

}  // namespace matiz::variant
