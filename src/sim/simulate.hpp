#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "frame/frame.hpp"
#include "sim/counts.hpp"
#include "sim/memory/memory.hpp"
#include "sim/profile.hpp"

namespace matiz::sim {

/// Instructions that one batch of waves may run before its loop counts as endless.
constexpr uint64_t kDefaultStepLimit = 100'000'000;

struct Options {
  DeviceProfile profile;
  /// False draws the same image sooner, and leaves out shader counts, hazards and traffic.
  bool counts = true;
  bool keepsMaps = false;
  uint64_t stepLimit = kDefaultStepLimit;
  /// Runs no more than about this many fragments or compute invocations of a pass, in tiles or
  /// workgroups that are spread evenly. What the pass writes is then incomplete.
  std::optional<uint64_t> sampleLanes;

  /// These two change the speed, and nothing else. No threads means one for each core.
  uint32_t threads = 0;
  uint32_t batchLanes = 256;

  /// Called on the caller's thread now and then while work goes on.
  std::function<void()> onProgress;
};

struct Simulation {
  FrameCounts counts;
  Memory memory;  ///< As the frame left it.
};

/// Runs every step of `frame` on the CPU as a GPU would. An endless loop is an input Error.
Simulation simulate(const frame::Frame& frame, const Options& options = {});

}  // namespace matiz::sim
