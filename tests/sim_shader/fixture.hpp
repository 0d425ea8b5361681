#pragma once

#include <string>

#include <gmock/gmock.h>

#include "sim/simulate.hpp"
#include "support/frames/shader_scene.hpp"

namespace matiz::test {

/// One `mainImage` shader, simulated into a float target. `u` is a uniform that is 1.
struct SimulatedShader {
  explicit SimulatedShader(const std::string& source, frame::Extent size = {32, 32},
                           const sim::Options& options = {})
      : frame(sceneOf("#define u (iResolution.z)\n" + source, {}, size,
                      ir::TextureFormat::RGBA32Float)
                  .frame),
        result(sim::simulate(frame, options)) {}

  const sim::ShaderCounts& counts() const {
    const auto isFragment = [](const sim::ShaderCounts& stage) {
      return stage.shader.entry().stage == Stage::Fragment;
    };
    return *std::ranges::find_if(result.counts.passes[0].shaders, isFragment);
  }

  /// Those of the first instruction of that kind to have run.
  sim::InstructionCounts countsOf(ir::Op op) const {
    const ir::Module& module = *counts().shader.module;
    for (const ir::ValueId id : module.instructions.ids()) {
      const sim::InstructionCounts& found = counts().instructions[id.index];
      if (module[id].op == op && found.lanes > 0) return found;
    }
    return {};
  }

  frame::Image image() const { return result.memory.read(frame.output, 0); }

  frame::Frame frame;
  sim::Simulation result;
};

}  // namespace matiz::test
