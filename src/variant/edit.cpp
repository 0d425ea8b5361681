#include "variant/edit.hpp"

#include <set>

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

void editShading(frame::Frame& frame, const ShaderEdit& edit) {
  std::set<const frame::Shader*> done;
  const auto editOnce = [&](frame::Shader& shader) {
    if (done.insert(&shader).second) shader = edited(shader, edit);
  };
  if (const auto* render = std::get_if<frame::RenderPass>(&frame.steps.front())) {
    for (const frame::Draw& draw : render->draws) {
      if (auto& fragment = frame.renderPipelines[draw.pipeline].fragment) editOnce(*fragment);
    }
    return;
  }
  const frame::BufferId scratch = frame.buffers.add({"scratch", sizeof(float)});
  for (frame::Dispatch& dispatch : std::get<frame::ComputePass>(frame.steps.front()).dispatches) {
    frame::Shader& shader = frame.computePipelines[dispatch.pipeline].compute;
    editOnce(shader);
    bindScratch(dispatch, shader, scratch);
  }
}

void bindScratch(frame::Dispatch& dispatch, const frame::Shader& shader, frame::BufferId buffer) {
  for (const ir::Global& global : shader.module->globals) {
    if ((*shader.module)[global.value].name != transform::kScratchName) continue;
    std::erase_if(dispatch.bindings,
                  [&](const frame::Binding& binding) { return binding.point == global.binding; });
    dispatch.bindings.push_back({global.binding, frame::BufferRange{buffer}});
  }
}

}  // namespace matiz::variant
