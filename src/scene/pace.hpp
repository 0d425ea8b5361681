#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace matiz::scene {

/// What one frame cost the page.
struct FrameCost {
  double intervalMs = 0;  ///< Since the frame before it.
  double scriptMs = 0;
  double draws = 0;
  double uploadBytes = 0;
  double pipelines = 0;  ///< Created during it.
};

/// How the application ran in the browser, just before the captured frame.
struct Pace {
  std::vector<FrameCost> frames;
  std::string adapter;
  bool isSoftware = false;
};

}  // namespace matiz::scene
