#include "report/pace_report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "report/terminal.hpp"

namespace matiz::report {
namespace {

using study::PaceCause;

constexpr double kManyDraws = 500;

std::string paceTitle(const study::PaceVerdict& pace) {
  if (pace.isBeyondTheGpu()) return "The GPU cannot explain the slow frames.";
  return pace.cause == PaceCause::Gpu ? "The GPU's time explains the slow frames."
                                      : "The page kept up with 60 frames a second.";
}

std::string paceEvidence(const study::PaceVerdict& pace) {
  const scene::FrameCost& frame = pace.typical;
  const std::string which =
      pace.cause == PaceCause::None
          ? fmt::format("The {} frames before the capture", pace.frames)
          : fmt::format("{} of the {} frames before the capture", pace.slowFrames, pace.frames);
  return fmt::format(
      "{} took about {} ms each, with {} ms of script, {:.0f} draw call{} and {:.0f} kB of "
      "uploads. The passes take {} ms on this device.",
      which, milliseconds(frame.intervalMs), milliseconds(frame.scriptMs), frame.draws,
      frame.draws == 1 ? "" : "s", frame.uploadBytes / 1000, milliseconds(pace.gpuMs));
}

std::string paceAdvice(const study::PaceVerdict& pace) {
  switch (pace.cause) {
    case PaceCause::Pipelines:
      return fmt::format(
          "The slow frames come with new pipelines, {:.0f} in all. Create them while loading, and "
          "reuse materials; in three.js, call compileAsync() and set needsUpdate less often.",
          pace.typical.pipelines);
    case PaceCause::Uploads:
      return "The page uploads too much in each frame. Send only what has changed.";
    case PaceCause::Script:
      return pace.typical.draws >= kManyDraws
                 ? "The time goes to JavaScript, and there are many draw calls. Merge meshes, draw "
                   "instances, or use render bundles."
                 : "The time goes to JavaScript. Profile it in the browser's developer tools.";
    case PaceCause::SoftwareBrowser:
      return "The browser drew on the CPU, so its pace says little. Capture where it has a GPU.";
    case PaceCause::Unknown:
      return "The script cannot either. Look for a cap on the frame rate, layout or event handlers "
             "in the browser's developer tools, or run with --backend browser in case the browser "
             "uses a slower GPU.";
    default: return "";
  }
}

}  // namespace

std::string text(const study::PaceVerdict& pace, const TextStyle& style) {
  const Emphasis emphasis = pace.isBeyondTheGpu() ? Emphasis::Warning : Emphasis::Strong;
  const std::string advice = paceAdvice(pace);
  return fmt::format("{}\n{}{}", paint(paceTitle(pace), emphasis, style),
                     wrapped("  ", paceEvidence(pace)),
                     advice.empty() ? "" : wrapped("  ", advice));
}

nlohmann::ordered_json toJson(const study::PaceVerdict& pace) {
  using Json = nlohmann::ordered_json;
  const bool isSlow = pace.cause != PaceCause::None;
  return {{"gpu_explains", isSlow ? Json(pace.cause == PaceCause::Gpu) : Json()},
          {"cause", isSlow ? Json(name(pace.cause)) : Json()},
          {"reason", paceTitle(pace) + " " + paceEvidence(pace)},
          {"advice", paceAdvice(pace)},
          {"frames", pace.frames},
          {"slow_frames", pace.slowFrames},
          {"interval_ms", pace.typical.intervalMs},
          {"script_ms", pace.typical.scriptMs},
          {"draws", pace.typical.draws},
          {"upload_bytes", pace.typical.uploadBytes},
          {"pipelines", pace.typical.pipelines},
          {"gpu_ms", pace.gpuMs}};
}

}  // namespace matiz::report
