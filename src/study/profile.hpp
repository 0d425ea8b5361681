#pragma once

#include <string>
#include <vector>

#include "device/device.hpp"
#include "study/options.hpp"
#include "study/stopwatch.hpp"

namespace matiz::study {

struct PassTime {
  std::string name;
  Estimate ms;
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
