#pragma once

#include <string>
#include <vector>

#include "device/device.hpp"
#include "study/options.hpp"
#include "study/statistics.hpp"

namespace matiz::study {

struct PassTime {
  std::string name;
  Estimate ms;
};

/// How the times were taken, and what was wrong with the device's clock.
struct TimingNotes {
  bool usedWallClock = false;
  size_t samples = 0;
  /// Timestamp pairs that ran backwards or were zero.
  size_t dropped = 0;
};

struct Profile {
  std::vector<PassTime> passes;
  /// From the start of the first pass to the end of the last: less than their sum if they overlap.
  Estimate frameMs;
  bool passesOverlap = false;
  TimingNotes timing;
};

Profile profile(device::Device& device, const frame::Frame& frame, const Options& options = {});

}  // namespace matiz::study
