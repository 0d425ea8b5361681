#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include "device/device.hpp"
#include "study/options.hpp"
#include "study/statistics.hpp"

namespace matiz::study {

/// How the times were taken, and what was wrong with the device's clock.
struct TimingNotes {
  bool usedWallClock = false;
  size_t rounds = 0;
  /// Runs left out because a timestamp pair ran backwards or was zero.
  size_t dropped = 0;
};

/// Times frames against each other. In each round every frame runs once, in a shuffled order, and
/// ratios are taken within rounds, so that drifting clocks and warm caches favour none of them.
/// Where the device's timestamps are missing or disagree with the host's clock, it uses that.
class Stopwatch {
 public:
  using Subject = device::LoadedFrame*;

  /// `share` is how much it may spend of the time that one question is worth.
  Stopwatch(device::Device& device, const Options& options, double share = 1);

  /// Adds rounds of these frames, warming up any that are new. Afterwards each pair of them has
  /// enough rounds in common for an interval.
  void sample(std::span<const Subject> subjects);

  /// False once more rounds are not worth the user's wait.
  bool hasTimeLeft() const;

  /// From the start of a frame's first pass to the end of its last.
  Estimate frameMs(Subject subject) const;
  /// Needs timestamps, unless the frame has just one pass.
  Estimate passMs(Subject subject, size_t pass) const;
  Estimate ratio(Subject subject, Subject baseline) const;
  bool passesOverlap(Subject subject) const;

  const TimingNotes& notes() const { return notes_; }

 private:
  struct Run {
    double frameMs = 0;
    std::vector<double> passMs;
  };
  using Round = std::map<Subject, Run>;

  void warmUp(std::span<const Subject> subjects);
  void checkClock(Subject subject);
  size_t completeRounds(std::span<const Subject> subjects) const;
  void addRounds(std::span<const Subject> subjects, size_t count);
  void addTimestampRounds(std::span<const Subject> order, size_t roundSize);
  void addWallClockRounds(std::span<const Subject> order, size_t roundSize);
  std::optional<Run> toRun(const std::vector<device::Timestamps>& passes);
  device::TimedRun time(std::span<const Subject> order);
  Estimate widened(Estimate ms) const;

  device::Device& device_;
  const Options& options_;
  std::map<Subject, double> roughMs_;  ///< On the host's clock, to size the batches.
  std::vector<Round> rounds_;
  std::minstd_rand shuffler_;
  uint64_t tickNs_ = 0;  ///< What all durations so far are multiples of.
  double budgetMs_;
  TimingNotes notes_;
};

}  // namespace matiz::study
