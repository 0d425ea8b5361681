#include "study/profile.hpp"

#include "frame/passes.hpp"
#include "study/guard.hpp"

namespace matiz::study {
namespace {

constexpr size_t kLeastRounds = 21;
constexpr double kWantedWidth = 0.01;

}  // namespace

Profile profile(device::Device& device, const frame::Frame& frame, const Options& options) {
  requireLoopsEnd(device, frame, options);
  options.progress("building pipelines");
  const std::unique_ptr<device::LoadedFrame> loaded = device.load(frame);
  const Stopwatch::Subject subject = loaded.get();

  Stopwatch stopwatch(device, options);
  const auto isPrecise = [&] {
    const Estimate ms = stopwatch.frameMs(subject);
    return stopwatch.notes().rounds >= kLeastRounds && ms.high - ms.low <= kWantedWidth * ms.value;
  };
  do {
    stopwatch.sample({&subject, 1});
  } while (!isPrecise() && stopwatch.hasTimeLeft());

  Profile result{.frameMs = stopwatch.frameMs(subject),
                 .passesOverlap = stopwatch.passesOverlap(subject),
                 .timing = stopwatch.notes()};
  for (const size_t step : frame::passSteps(frame)) {
    result.passes.push_back(
        {frame::passName(frame, step), stopwatch.passMs(subject, result.passes.size())});
  }
  return result;
}

}  // namespace matiz::study
