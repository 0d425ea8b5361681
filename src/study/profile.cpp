#include "study/profile.hpp"

#include <algorithm>

#include "frame/passes.hpp"
#include "study/guard.hpp"
#include "study/isolate.hpp"

namespace matiz::study {
namespace {

constexpr size_t kLeastRounds = 21;
constexpr double kWantedWidth = 0.01;

/// One frame, timed until its interval is narrow or the time is up.
class TimedFrame {
 public:
  TimedFrame(device::Device& device, const frame::Frame& frame, const Options& options,
             double share)
      : loaded_(device.load(frame)), stopwatch_(device, options, share) {
    const Stopwatch::Subject subject = loaded_.get();
    do {
      stopwatch_.sample({&subject, 1});
    } while (!isPrecise() && stopwatch_.hasTimeLeft());
  }

  Estimate passMs(size_t pass) const { return stopwatch_.passMs(loaded_.get(), pass); }
  Profile summary() const {
    return {{},
            stopwatch_.frameMs(loaded_.get()),
            stopwatch_.passesOverlap(loaded_.get()),
            stopwatch_.notes()};
  }

 private:
  bool isPrecise() const {
    const Estimate ms = stopwatch_.frameMs(loaded_.get());
    return stopwatch_.notes().rounds >= kLeastRounds && ms.high - ms.low <= kWantedWidth * ms.value;
  }

  std::unique_ptr<device::LoadedFrame> loaded_;
  Stopwatch stopwatch_;
};

}  // namespace

Profile profile(device::Device& device, const frame::Frame& frame, const Options& options) {
  requireLoopsEnd(device, frame, options);
  options.progress("building pipelines");
  const std::vector<size_t> steps = frame::passSteps(frame);
  // A software driver's timestamps can be right for one kind of pass and wrong for the next.
  const bool distrustsPasses = steps.size() > 1 && device.info().software;
  const double share = distrustsPasses ? 0.5 / static_cast<double>(steps.size() + 1) : 0.5;
  const TimedFrame whole(device, frame, options, share);
  Profile result = whole.summary();

  Isolator isolator(device, frame);
  const bool timesEachAlone = distrustsPasses || (steps.size() > 1 && result.timing.usedWallClock);
  for (const size_t step : steps) {
    const Estimate ms =
        timesEachAlone ? TimedFrame(device, isolator.isolate(step).frame, options, share).passMs(0)
                       : whole.passMs(result.passes.size());
    result.passes.push_back({frame::passName(frame, step), ms, step});
  }
  std::ranges::stable_sort(result.passes, std::greater(),
                           [](const PassTime& pass) { return pass.ms.value; });
  return result;
}

}  // namespace matiz::study
