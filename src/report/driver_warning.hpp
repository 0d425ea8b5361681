#pragma once

#include <string>

#include "device/device.hpp"

namespace matiz::report {

/// A line if `device` is known to run a shader of `frame` wrongly without a word. Otherwise empty.
std::string driverWarning(const device::DeviceInfo& device, const frame::Frame& frame);

}  // namespace matiz::report
