#pragma once

#include "device/device.hpp"
#include "sim/simulate.hpp"
#include "study/options.hpp"

namespace matiz::study {

/// Runs `frame` once, and makes what that leaves for the next frame its initial contents.
void advance(device::Device& device, frame::Frame& frame, const Options& options);
/// The same with no device.
void advance(frame::Frame& frame, sim::Options simulation, const Options& options);

}  // namespace matiz::study
