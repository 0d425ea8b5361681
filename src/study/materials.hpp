#pragma once

// Which of a pass's pipelines its time goes to. To an engine's user, a pipeline is a material.

#include <cstdint>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "study/options.hpp"
#include "study/statistics.hpp"

namespace matiz::study {

struct MaterialShare {
  std::string name;
  uint32_t pipeline = 0;  ///< Its index among the frame's render or compute pipelines.
  size_t calls = 0;
  /// Of the pass's time: what goes with its draws or dispatches. What they hid is then drawn, so
  /// the shares need not add up to 1.
  Estimate share{1, 1, 1};
};

/// For a frame of one pass, whose loops are known to end. Dearest first; where there are many, the
/// cheap ones are left out.
std::vector<MaterialShare> weighMaterials(device::Device& device, const frame::Frame& frame,
                                          const Options& options = {});

/// The frame with only those draws or dispatches of its pass that use `pipeline`.
frame::Frame withOnlyPipeline(frame::Frame frame, uint32_t pipeline);

}  // namespace matiz::study
