#include "sim/pipeline/programs.hpp"

#include <algorithm>
#include <variant>

#include "base/error.hpp"

namespace matiz::sim {

Programs::Programs(const frame::Frame& frame, bool counts) {
  const auto add = [&](const frame::Shader& shader) {
    if (find(shader) == nullptr) programs_.push_back(compile(shader, counts));
  };
  for (const frame::Step& step : frame.steps) {
    if (const auto* render = std::get_if<frame::RenderPass>(&step)) {
      for (const frame::Draw& draw : render->draws) {
        const frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
        add(pipeline.vertex);
        if (pipeline.fragment) add(*pipeline.fragment);
      }
    } else if (const auto* compute = std::get_if<frame::ComputePass>(&step)) {
      for (const frame::Dispatch& dispatch : compute->dispatches) {
        add(frame.computePipelines[dispatch.pipeline].compute);
      }
    }
  }
}

const Program* Programs::find(const frame::Shader& shader) const {
  const auto found = std::ranges::find(programs_, shader, &Program::shader);
  return found == programs_.end() ? nullptr : &*found;
}

const Program& Programs::operator[](const frame::Shader& shader) const {
  if (const Program* program = find(shader)) return *program;
  throw internalError("the simulator met a shader that it had not compiled");
}

}  // namespace matiz::sim
