#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "sim/profile.hpp"

namespace matiz::study {

struct Options {
  /// Loop rounds that one invocation may run before it counts as endless.
  std::optional<uint32_t> loopLimit;
  /// Told what comes next, before each wait for the device.
  std::function<void(std::string_view)> onProgress;
  /// The GPU that hypotheses are about.
  sim::DeviceProfile profile;
  /// Otherwise a frame of many passes has experiments run on its dearest ones alone.
  bool diagnosesEveryPass = false;

  void progress(std::string_view activity) const {
    if (onProgress) onProgress(activity);
  }
};

}  // namespace matiz::study
