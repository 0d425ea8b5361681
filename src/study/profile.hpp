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
  size_t step = 0;  ///< Where it is in the frame.
};

struct Profile {
  std::vector<PassTime> passes;  ///< Dearest first.
  /// From the start of the first pass to the end of the last: less than their sum if they overlap.
  Estimate frameMs;
  bool passesOverlap = false;
  TimingNotes timing;
};

Profile profile(device::Device& device, const frame::Frame& frame, const Options& options = {});

}  // namespace matiz::study
