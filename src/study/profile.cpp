#include "study/profile.hpp"

#include <algorithm>

#include "frame/passes.hpp"
#include "study/guard.hpp"
#include "study/isolate.hpp"
#include "study/timed_frames.hpp"

namespace matiz::study {
namespace {

constexpr size_t kLeastRounds = 21;
constexpr double kWantedWidth = 0.01;

/// Of a lone frame its time must be precise, and of several their ratios to the first.
void refine(TimedFrames& timed) {
  const bool isAlone = timed.size() == 1;
  timed.sampleUntil([&](size_t index) {
    if (!isAlone && index == 0) return true;
    const Estimate estimate = isAlone ? timed.frameMs(0) : timed.ratio(index, 0);
    return timed.notes().rounds >= kLeastRounds &&
           estimate.high - estimate.low <= kWantedWidth * estimate.value;
  });
}

}  // namespace

std::vector<Profile> profileTogether(device::Device& device, std::span<const frame::Frame> frames,
                                     const Options& options, double share) {
  options.progress("building pipelines");
  const size_t passCount = frame::passSteps(frames.front()).size();
  // A software driver's timestamps can be right for one kind of pass and wrong for the next.
  const bool distrustsPasses = passCount > 1 && device.info().software;
  if (distrustsPasses) share /= static_cast<double>(passCount + 1);
  TimedFrames whole(device, frames, options, share);
  refine(whole);
  const bool timesEachAlone = distrustsPasses || (passCount > 1 && whole.notes().usedWallClock);

  std::vector<Profile> profiles;
  std::vector<Isolator> isolators;
  for (size_t i = 0; i < frames.size(); ++i) {
    profiles.push_back({{}, whole.frameMs(i), whole.passesOverlap(i), whole.notes()});
    for (const size_t step : frame::passSteps(frames[i])) {
      const Estimate ms = timesEachAlone ? Estimate{} : whole.passMs(i, profiles[i].passes.size());
      profiles[i].passes.push_back({frame::passName(frames[i], step), ms, step});
    }
    if (timesEachAlone) isolators.emplace_back(device, frames[i]);
  }
  for (size_t pass = 0; timesEachAlone && pass < passCount; ++pass) {
    std::vector<frame::Frame> passes(frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
      passes[i] = isolators[i].isolate(profiles[i].passes[pass].step).frame;
    }
    TimedFrames alone(device, passes, options, share);
    refine(alone);
    for (size_t i = 0; i < frames.size(); ++i) profiles[i].passes[pass].ms = alone.passMs(i, 0);
  }
  return profiles;
}

Profile profile(device::Device& device, const frame::Frame& frame, const Options& options) {
  requireLoopsEnd(device, frame, options);
  Profile result = std::move(profileTogether(device, {&frame, 1}, options, 0.5).front());
  std::ranges::stable_sort(result.passes, std::greater(),
                           [](const PassTime& pass) { return pass.ms.value; });
  return result;
}

}  // namespace matiz::study
