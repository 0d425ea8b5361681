#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "frame/pipeline.hpp"

namespace matiz::sim {

struct Code;

/// An input or output of a stage.
struct Port {
  ir::StageIo io;
  ir::ScalarKind kind = ir::ScalarKind::Float;
  uint32_t width = 1;
};

/// A shader compiled for the simulator, in WebGPU's coordinates. Threads may share one.
struct Program {
  frame::Shader shader;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::array<uint32_t, 3> workgroupSize{1, 1, 1};

  bool discards = false;
  bool writesMemory = false;  ///< A storage buffer or a storage texture.
  /// What it computes depends on the order of its invocations, as with a counter that hands out
  /// slots. Only one thread, with batches of a fixed size, repeats its results.
  bool dependsOnOrder = false;

  std::shared_ptr<const Code> code;
};

/// Without `counts`, the program neither counts nor looks for hazards.
Program compile(const frame::Shader& shader, bool counts);

}  // namespace matiz::sim
