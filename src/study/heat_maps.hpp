#pragma once

#include <string_view>
#include <vector>

#include "frame/image.hpp"
#include "sim/counts.hpp"

namespace matiz::study {

/// Runs from black at 0, through purple, red and yellow, to white at `most`.
struct HeatMap {
  std::string_view name;
  std::string_view unit;
  /// It is 0 for a map that only marks pixels, in yellow over the cost in grey.
  double most = 0;
  frame::Image image;
};

/// Of cost, overdraw, helper lanes, divergence, edges and hazards. None of a pass that kept
/// no maps, or shaded nothing.
std::vector<HeatMap> heatMaps(const sim::PassCounts& counts);

}  // namespace matiz::study
