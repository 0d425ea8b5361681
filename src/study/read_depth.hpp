#pragma once

#include <vector>

#include "device/device.hpp"

namespace matiz::study {

/// What `frame` leaves in each level of a depth texture of one sample. A device cannot copy 24-bit
/// depths, which most engines use, so a shader reads them. The stencil comes back as zeros.
std::vector<frame::SharedBytes> readDepth(device::Device& device, frame::Frame frame,
                                          frame::TextureId texture);

}  // namespace matiz::study
