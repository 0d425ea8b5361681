#pragma once

#include <memory>
#include <span>
#include <vector>

#include "study/stopwatch.hpp"

namespace matiz::study {

/// Frames that are loaded together and timed in the same rounds, each known by its index.
class TimedFrames {
 public:
  /// Takes the first rounds. `share` is as for a Stopwatch.
  TimedFrames(device::Device& device, std::span<const frame::Frame> frames, const Options& options,
              double share = 1)
      : loaded_(device.loadAll(frames)), stopwatch_(device, options, share) {
    for (const auto& loaded : loaded_) subjects_.push_back(loaded.get());
    stopwatch_.sample(subjects_);
  }

  /// Adds rounds until `isEnough(index)` holds for each frame, or the time is up.
  template <class IsEnough>
  void sampleUntil(const IsEnough& isEnough) {
    for (size_t index = 0; index < size() && stopwatch_.hasTimeLeft();) {
      if (isEnough(index++)) continue;
      stopwatch_.sample(subjects_);
      index = 0;
    }
  }

  size_t size() const { return subjects_.size(); }
  Estimate frameMs(size_t index) const { return stopwatch_.frameMs(subjects_[index]); }
  Estimate passMs(size_t index, size_t pass) const {
    return stopwatch_.passMs(subjects_[index], pass);
  }
  Estimate ratio(size_t index, size_t baseline) const {
    return stopwatch_.ratio(subjects_[index], subjects_[baseline]);
  }
  bool passesOverlap(size_t index) const { return stopwatch_.passesOverlap(subjects_[index]); }
  const TimingNotes& notes() const { return stopwatch_.notes(); }

 private:
  std::vector<std::unique_ptr<device::LoadedFrame>> loaded_;
  std::vector<Stopwatch::Subject> subjects_;
  Stopwatch stopwatch_;
};

}  // namespace matiz::study
