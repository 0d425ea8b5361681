#pragma once

// A loop that never ends hangs a GPU, and guessed uniforms or changed texels can cause one. No
// study runs a frame before it has passed here.

#include <optional>
#include <span>
#include <vector>

#include "device/device.hpp"
#include "study/options.hpp"

namespace matiz::study {

struct EndlessLoop {
  std::optional<Location> location;
  uint32_t limit = 0;
};

/// For each frame, a loop that passes the limit, if there is one. Stages whose loops all have
/// constant bounds need no device; the others are run with their loops bounded.
std::vector<std::optional<EndlessLoop>> findEndlessLoops(device::Device& device,
                                                         std::span<const frame::Frame> frames,
                                                         const Options& options);

std::optional<EndlessLoop> findEndlessLoop(device::Device& device, const frame::Frame& frame,
                                           const Options& options);

/// Throws an input Error at such a loop.
void requireLoopsEnd(device::Device& device, const frame::Frame& frame, const Options& options);

}  // namespace matiz::study
