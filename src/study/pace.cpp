#include "study/pace.hpp"

#include <algorithm>
#include <vector>

namespace matiz::study {
namespace {

using scene::FrameCost;

/// A quarter more than a frame at 60 Hz.
constexpr double kSlowFrameMs = 21;
/// Fewer slow frames than this are a page's start, or noise.
constexpr size_t kFewestSlowFrames = 3;
constexpr double kLeastSlowShare = 0.05;
constexpr double kHeavyUploadBytes = 8 << 20;

FrameCost typicalOf(std::vector<FrameCost> frames) {
  FrameCost typical;
  const auto middle = frames.begin() + (std::ssize(frames) / 2);
  for (const auto amount :
       {&FrameCost::intervalMs, &FrameCost::scriptMs, &FrameCost::draws, &FrameCost::uploadBytes}) {
    std::ranges::nth_element(frames, middle, {}, amount);
    typical.*amount = (*middle).*amount;
  }
  for (const FrameCost& frame : frames) typical.pipelines += frame.pipelines;
  return typical;
}

PaceCause causeOfSlowness(const PaceVerdict& verdict, size_t afterPipelines, bool isSoftware) {
  const double intervalMs = verdict.typical.intervalMs;
  const double scriptMs = verdict.typical.scriptMs;
  // The script and the GPU run side by side, so the longer of the two sets the pace.
  const bool scriptFills = scriptMs >= 0.8 * intervalMs;
  if (!scriptFills && verdict.gpuMs >= std::max(intervalMs / 2, scriptMs)) return PaceCause::Gpu;
  if (2 * afterPipelines > verdict.slowFrames) return PaceCause::Pipelines;
  if (verdict.typical.uploadBytes >= kHeavyUploadBytes) return PaceCause::Uploads;
  if (scriptMs >= intervalMs / 2) return PaceCause::Script;
  return isSoftware ? PaceCause::SoftwareBrowser : PaceCause::Unknown;
}

}  // namespace

std::string_view name(PaceCause cause) {
  constexpr std::string_view kNames[] = {
      "none", "gpu", "pipelines", "script", "uploads", "software-browser", "unknown"};
  return kNames[static_cast<size_t>(cause)];
}

std::optional<PaceVerdict> judgePace(const scene::Pace& pace, double gpuMs) {
  if (pace.frames.size() < 2) return std::nullopt;
  std::vector<FrameCost> slow;
  size_t afterPipelines = 0;
  for (size_t i = 0; i < pace.frames.size(); ++i) {
    if (pace.frames[i].intervalMs <= kSlowFrameMs) continue;
    slow.push_back(pace.frames[i]);
    // A pipeline is compiled in another process, and may hold up the frame after its own.
    const double before = i > 0 ? pace.frames[i - 1].pipelines : 0;
    if (pace.frames[i].pipelines + before == 0) continue;
    ++afterPipelines;
    if (i > 0 && pace.frames[i - 1].intervalMs <= kSlowFrameMs) slow.back().pipelines += before;
  }

  PaceVerdict verdict{.frames = pace.frames.size(), .slowFrames = slow.size(), .gpuMs = gpuMs};
  const bool keepsUp =
      slow.size() < std::min(kFewestSlowFrames, verdict.frames) ||
      static_cast<double>(slow.size()) < kLeastSlowShare * static_cast<double>(verdict.frames);
  verdict.typical = typicalOf(keepsUp ? pace.frames : slow);
  if (!keepsUp) verdict.cause = causeOfSlowness(verdict, afterPipelines, pace.isSoftware);
  return verdict;
}

}  // namespace matiz::study
