#pragma once

#include <vector>

#include "frame/frame.hpp"

namespace matiz::variant {

/// A frame that runs one stage of one pass with its loops bounded, after the steps before it. It
/// leaves flags: 0, or 1 plus the index in `loops` of a loop that was stopped.
struct LoopProbe {
  frame::Frame frame;
  std::vector<std::optional<Location>> loops;
  /// One uint, for a compute stage. Otherwise each pixel of the frame's output is a flag, and for
  /// the fragment stage those are the pixels of the pass.
  frame::BufferId flag;
};

/// `limit` is the loop rounds allowed to one invocation. The fragment probe runs the pass's vertex
/// shaders unbounded, so probe those first.
LoopProbe makeLoopProbe(const frame::Frame& frame, size_t step, ir::Stage stage, uint32_t limit);

}  // namespace matiz::variant
