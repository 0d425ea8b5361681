#pragma once

#include <optional>

#include "device/device.hpp"
#include "study/options.hpp"

namespace matiz::study {

/// The most that one kind of work gets out of a device. A multiply-add is two operations.
struct Throughput {
  double flopsPerSecond = 0;
  double bytesPerSecond = 0;

  /// Operations a byte at which arithmetic and memory take equally long.
  double balance() const { return flopsPerSecond / bytesPerSecond; }
};

/// The two differ widely on a GPU that rasterises on only part of the chip.
struct Calibration {
  std::optional<Throughput> compute;  ///< Nothing where the back end has no compute stage.
  Throughput fragment;
};

Calibration calibrate(device::Device& device, const Options& options = {});

}  // namespace matiz::study
