#pragma once

#include <span>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "study/options.hpp"
#include "study/stopwatch.hpp"

namespace matiz::study {

struct PassTime {
  std::string name;
  Estimate ms;
  size_t step = 0;  ///< Where it is in the frame.
};

struct Profile {
  std::vector<PassTime> passes;
  /// From the start of the first pass to the end of the last: less than their sum if they overlap.
  Estimate frameMs;
  bool passesOverlap = false;
  TimingNotes timing;
};

/// Its passes are dearest first.
Profile profile(device::Device& device, const frame::Frame& frame, const Options& options = {});

/// Of frames with as many passes, whose loops are known to end. They are timed in the same rounds,
/// so that a drifting clock favours none, and their passes stay in order. `share` is as for a
/// Stopwatch.
std::vector<Profile> profileTogether(device::Device& device, std::span<const frame::Frame> frames,
                                     const Options& options, double share);

}  // namespace matiz::study
