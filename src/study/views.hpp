#pragma once

#include <string>
#include <vector>

#include "device/device.hpp"
#include "scene/scene.hpp"
#include "study/options.hpp"
#include "study/statistics.hpp"

namespace matiz::study {

struct ViewTime {
  std::string name;
  Estimate ms;
};

/// Times the scene's views against each other, and makes the slowest its frame. Gives them slowest
/// first, or nothing where there is no choice.
std::vector<ViewTime> chooseWorstView(device::Device& device, scene::Scene& scene,
                                      const Options& options = {});

}  // namespace matiz::study
