#pragma once

// Whether the GPU is why an application's frames were slow at all.

#include <cstdint>
#include <optional>
#include <string_view>

#include "scene/pace.hpp"

namespace matiz::study {

enum class PaceCause : uint8_t {
  None,  ///< It kept up.
  Gpu,
  Pipelines,
  Script,
  Uploads,
  SoftwareBrowser,
  Unknown,
};

std::string_view name(PaceCause cause);

struct PaceVerdict {
  PaceCause cause = PaceCause::None;
  size_t frames = 0;
  size_t slowFrames = 0;
  /// The medians of the slow frames, or of all where it kept up; `pipelines` is their sum.
  scene::FrameCost typical;
  double gpuMs = 0;

  /// The frames are slow, and tuning passes would not mend that.
  bool isBeyondTheGpu() const { return cause != PaceCause::None && cause != PaceCause::Gpu; }
};

/// `gpuMs` is the time of the captured frame's passes. Too few frames give no verdict.
std::optional<PaceVerdict> judgePace(const scene::Pace& pace, double gpuMs);

}  // namespace matiz::study
