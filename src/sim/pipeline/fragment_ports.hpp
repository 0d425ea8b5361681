#pragma once

#include <vector>

#include "sim/pipeline/canvas.hpp"
#include "sim/pipeline/draw_plan.hpp"
#include "sim/raster/color_writer.hpp"
#include "sim/raster/interpolate.hpp"

namespace matiz::sim {

/// Where one executor of a draw's fragment shader meets the pipeline.
struct FragmentPorts {
  FragmentPorts() = default;
  FragmentPorts(const DrawPlan& plan, const Canvas& canvas, Executor& executor);

  FragmentInputs inputs;
  std::vector<ColorOutput> colors;  ///< Those that reach an attachment.
  bool blends = false;
  /// Each is null unless the draw uses it.
  const Word* depth = nullptr;
  const Word* sampleMask = nullptr;
  const Word* coverageAlpha = nullptr;
};

}  // namespace matiz::sim
