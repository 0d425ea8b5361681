#pragma once

#include <vector>

#include "device/candidate.hpp"

namespace matiz::device::webgpu {

/// What wgpu-native finds on Vulkan, Metal and Direct3D 12.
std::vector<Candidate> findAdapters(Search search);

}  // namespace matiz::device::webgpu
