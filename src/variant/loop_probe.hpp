#pragma once

#include <vector>

#include "frame/frame.hpp"

namespace matiz::variant {

/// A frame that runs one stage of one pass with its loops bounded, after the steps before it.
/// Its output has an unsigned integer in each pixel: 0, or 1 plus the index in `loops` of a loop
/// that was stopped. For the fragment stage the pixels are those of the pass.
struct LoopProbe {
  frame::Frame frame;
  std::vector<std::optional<Location>> loops;
};

/// The shaders that `frame.steps[step]` runs at `stage`, each once.
std::vector<const frame::Shader*> shadersOf(const frame::Frame& frame, size_t step,
                                            ir::Stage stage);

/// `limit` is the loop rounds allowed to one invocation. The fragment probe runs the pass's vertex
/// shaders unbounded, so probe those first.
LoopProbe makeLoopProbe(const frame::Frame& frame, size_t step, ir::Stage stage, uint32_t limit);

}  // namespace matiz::variant
