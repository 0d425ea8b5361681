#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "device/device.hpp"

namespace matiz::device {

/// A device that a back end has found and not yet opened.
struct Candidate {
  DeviceInfo info;
  bool discrete = false;
  std::function<std::unique_ptr<Device>()> open;
};

/// Loading a software driver takes a while, so a search may leave them out.
enum class Search : uint8_t { All, Hardware };

/// Whether this is the name of a driver that runs on the CPU, whatever else it says of itself.
bool isSoftwareName(std::string_view deviceName);

}  // namespace matiz::device
