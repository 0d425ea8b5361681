#pragma once

#include "device/device.hpp"
#include "study/options.hpp"

namespace matiz::study {

/// The frame's picture, once its loops are known to end.
frame::Image render(device::Device& device, const frame::Frame& frame, const Options& options = {});

}  // namespace matiz::study
