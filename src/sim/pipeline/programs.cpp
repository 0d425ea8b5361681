#include "sim/pipeline/programs.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "frame/passes.hpp"

namespace matiz::sim {

Programs::Programs(const frame::Frame& frame, bool counts) {
  for (const frame::Step& step : frame.steps) {
    for (const frame::ShaderUse& use : frame::shaderUses(frame, step)) {
      if (find(*use.shader) == nullptr) programs_.push_back(compile(*use.shader, counts));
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
