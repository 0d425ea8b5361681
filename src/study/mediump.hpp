#pragma once

#include "device/device.hpp"

namespace matiz::study {

/// Whether the device computes GLSL's `mediump` with fewer bits than `highp`. Desktops do not.
bool lowersMediump(device::Device& device);

}  // namespace matiz::study
