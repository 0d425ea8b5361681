#include "matiz/build.hpp"

#include "glsl/writer.hpp"
#include "graph/lower.hpp"
#include "wgsl/writer.hpp"

namespace matiz::tsl {

ComputeProgram computeKernel(const Node& body, std::initializer_list<Node> workgroupSize) {
  ComputeProgram program{.body = body};
  if (workgroupSize.size() != 0) program.workgroupSize = workgroupSize;
  return program;
}

ComputeProgram compute(const Node& body, const Operand& count,
                       std::initializer_list<Node> workgroupSize) {
  ComputeProgram program = computeKernel(body, workgroupSize);
  program.count = count;
  return program;
}

ComputeProgram Node::compute(const Operand& count,
                             std::initializer_list<Node> workgroupSize) const {
  return tsl::compute(*this, count, workgroupSize);
}

Shader build(const Program& program, const BuildOptions& options) {
  graph::Lowered lowered = graph::lower(program, options);
  Shader shader{.defaults = std::move(lowered.defaults)};
  if (options.language == Language::Wgsl) {
    wgsl::Output output = wgsl::write(std::move(lowered.module));
    shader.wgsl = std::move(output.text);
    shader.reflection = std::move(output.reflection);
  } else {
    glsl::Output output = glsl::write(std::move(lowered.module));
    shader.vertex = std::move(output.vertex);
    shader.fragment = std::move(output.fragment);
    shader.reflection = std::move(output.reflection);
  }
  return shader;
}

}  // namespace matiz::tsl
