#pragma once

#include <optional>

#include "device/device.hpp"
#include "sim/profile.hpp"
#include "study/options.hpp"

namespace matiz::study {

/// The most that each kind of work gets out of a device. The two differ widely on a GPU that
/// rasterises on only part of the chip.
struct Calibration {
  std::optional<sim::Rates> compute;  ///< Nothing where the back end has no compute stage.
  sim::Rates fragment;
};

Calibration calibrate(device::Device& device, const Options& options = {});

}  // namespace matiz::study
