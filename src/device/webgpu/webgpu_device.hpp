#pragma once

#include <memory>

#include <wgpu.h>

#include "device/device.hpp"

namespace matiz::device::webgpu {

std::unique_ptr<Device> openAdapter(WGPUAdapter adapter, DeviceInfo info);

}  // namespace matiz::device::webgpu
