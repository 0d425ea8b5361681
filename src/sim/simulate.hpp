#pragma once

#include <cstdint>
#include <functional>
#include <memory>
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
  uint32_t batchLanes = 512;

  /// Called on the caller's thread now and then while work goes on.
  std::function<void()> onProgress;
};

struct Simulation {
  FrameCounts counts;
  Memory memory;  ///< As the frame left it.
};

class Programs;

/// A frame with its shaders compiled, to be run any number of times.
class Simulator {
 public:
  /// Throws an input Error if the frame or the profile is invalid.
  Simulator(frame::Frame frame, Options options);

  /// Starts from the frame's initial contents. `atPassBoundary` is called as each pass begins, and
  /// again as it ends.
  Simulation run(const std::function<void()>& atPassBoundary = {}) const;

  const frame::Frame& frame() const { return frame_; }

 private:
  frame::Frame frame_;
  Options options_;
  std::shared_ptr<const Programs> programs_;
};

/// Runs every step of `frame` on the CPU as a GPU would. An endless loop is an input Error.
Simulation simulate(const frame::Frame& frame, const Options& options = {});

}  // namespace matiz::sim
