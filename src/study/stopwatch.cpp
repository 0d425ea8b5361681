#include "study/stopwatch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace matiz::study {
namespace {

/// Long enough for a GPU to leave its idle clocks, and to hide the cost of waiting for it.
constexpr double kWarmUpMs = 30;
constexpr double kBatchMs = 40;
constexpr size_t kMostRepeats = 256;
constexpr size_t kMostRoundsABatch = 15;
constexpr size_t kMostRounds = 200;
constexpr double kHardwareBudgetMs = 1000;
constexpr double kSoftwareBudgetMs = 5000;
/// More than a host spends to submit one frame.
constexpr double kSubmitMs = 0.5;
constexpr double kMsPerNs = 1e-6;

size_t repeatsToFill(double targetMs, double eachMs, size_t most) {
  return static_cast<size_t>(
      std::clamp(std::ceil(targetMs / eachMs), 1.0, static_cast<double>(most)));
}

}  // namespace

Stopwatch::Stopwatch(device::Device& device, const Options& options, double share)
    : device_(device),
      options_(options),
      budgetMs_(share * (device.info().software ? kSoftwareBudgetMs : kHardwareBudgetMs)) {
  notes_.usedWallClock = !device.info().hasTimestamps;
}

void Stopwatch::sample(std::span<const Subject> subjects) {
  warmUp(subjects);
  double roundMs = 0;
  for (const Subject subject : subjects) roundMs += roughMs_.at(subject);
  const size_t batch = repeatsToFill(kBatchMs, roundMs, kMostRoundsABatch);

  const size_t wanted = std::max(completeRounds(subjects) + batch, kFewestSamples);
  for (size_t tried = 0; completeRounds(subjects) < wanted; tried += batch) {
    if (tried > 4 * (batch + kFewestSamples)) {
      throw deviceError("the device's timestamps are unusable: {} ran backwards or were zero",
                        notes_.dropped);
    }
    addRounds(subjects, batch);
  }
}

bool Stopwatch::hasTimeLeft() const {
  return rounds_.size() < kMostRounds && budgetMs_ > 0;
}

void Stopwatch::warmUp(std::span<const Subject> subjects) {
  const bool isFirst = roughMs_.empty();
  for (const Subject subject : subjects) {
    if (roughMs_.contains(subject)) continue;
    double& roughMs = roughMs_[subject] = time({&subject, 1}).wallMs;
    // A first run includes set-up, which matters only where several runs would share a batch.
    if (roughMs < kBatchMs / 2 || notes_.usedWallClock || subject == subjects.front()) {
      roughMs = std::max(time({&subject, 1}).wallMs, 1e-3);
    }
  }
  if (isFirst) checkClock(subjects.front());
}

void Stopwatch::checkClock(Subject subject) {
  const std::vector order(repeatsToFill(kWarmUpMs, roughMs_.at(subject), kMostRepeats), subject);
  const auto agrees = [&] {
    const device::TimedRun timed = time(order);
    double deviceMs = 0;
    for (const auto& passes : timed.frames) deviceMs += toRun(passes).value_or(Run{}).frameMs;
    const double busyMs = timed.wallMs - (kSubmitMs * static_cast<double>(order.size()));
    return deviceMs > 0 && deviceMs < 1.1 * timed.wallMs && deviceMs > busyMs / 4;
  };
  // The host may be held up once or twice; a wrong clock is wrong every time.
  for (int attempt = 0; attempt < 3 && !notes_.usedWallClock; ++attempt) {
    if (agrees()) return;
  }
  notes_.usedWallClock = true;
  tickNs_ = 0;
}

size_t Stopwatch::completeRounds(std::span<const Subject> subjects) const {
  return std::ranges::count_if(rounds_, [&](const Round& round) {
    return std::ranges::all_of(subjects, [&](Subject subject) { return round.contains(subject); });
  });
}

void Stopwatch::addRounds(std::span<const Subject> subjects, size_t count) {
  std::vector<Subject> order;
  for (size_t round = 0; round < count; ++round) {
    const auto first = order.insert(order.end(), subjects.begin(), subjects.end());
    std::shuffle(first, order.end(), shuffler_);
  }
  if (notes_.usedWallClock) {
    addWallClockRounds(order, subjects.size());
  } else {
    addTimestampRounds(order, subjects.size());
  }
  notes_.rounds = rounds_.size();
}

void Stopwatch::addTimestampRounds(std::span<const Subject> order, size_t roundSize) {
  const device::TimedRun timed = time(order);
  for (size_t i = 0; i < order.size(); ++i) {
    if (i % roundSize == 0) rounds_.emplace_back();
    if (std::optional<Run> run = toRun(timed.frames[i])) rounds_.back()[order[i]] = std::move(*run);
  }
}

void Stopwatch::addWallClockRounds(std::span<const Subject> order, size_t roundSize) {
  for (size_t i = 0; i < order.size(); ++i) {
    if (i % roundSize == 0) rounds_.emplace_back();
    const std::vector repeats(repeatsToFill(kBatchMs / 4, roughMs_.at(order[i]), kMostRepeats),
                              order[i]);
    const device::TimedRun timed = time(repeats);
    Run& run = rounds_.back()[order[i]];
    run.frameMs = timed.wallMs / static_cast<double>(repeats.size());
    if (timed.frames.front().size() == 1) run.passMs = {run.frameMs};
  }
}

std::optional<Stopwatch::Run> Stopwatch::toRun(const std::vector<device::Timestamps>& passes) {
  Run run;
  device::Timestamps span{UINT64_MAX, 0};
  for (const auto& [begin, end] : passes) {
    if (begin == 0 || end < begin) {
      ++notes_.dropped;
      return std::nullopt;
    }
    run.passMs.push_back(static_cast<double>(end - begin) * kMsPerNs);
    tickNs_ = std::gcd(tickNs_, end - begin);
    span = {std::min(span.begin, begin), std::max(span.end, end)};
  }
  // A frame shorter than one tick still took some time.
  run.frameMs = static_cast<double>(std::max<uint64_t>(span.end - span.begin, 1)) * kMsPerNs;
  return run;
}

device::TimedRun Stopwatch::time(std::span<const Subject> order) {
  options_.progress(fmt::format("timing, round {}", rounds_.size() + 1));
  device::TimedRun timed = device_.time(order);
  budgetMs_ -= timed.wallMs;
  return timed;
}

/// Equal readings of a coarse clock say no more than that the time is within one tick of them.
Estimate Stopwatch::widened(Estimate ms) const {
  const double halfTick = static_cast<double>(tickNs_) * kMsPerNs / 2;
  return {ms.value, std::min(ms.low, std::max(ms.value - halfTick, 0.0)),
          std::max(ms.high, ms.value + halfTick)};
}

Estimate Stopwatch::frameMs(Subject subject) const {
  std::vector<double> samples;
  for (const Round& round : rounds_) {
    if (round.contains(subject)) samples.push_back(round.at(subject).frameMs);
  }
  return widened(median(std::move(samples)));
}

Estimate Stopwatch::passMs(Subject subject, size_t pass) const {
  std::vector<double> samples;
  for (const Round& round : rounds_) {
    if (!round.contains(subject)) continue;
    const std::vector<double>& passes = round.at(subject).passMs;
    if (passes.empty()) throw deviceError("timing each pass needs timestamps that work");
    samples.push_back(passes[pass]);
  }
  return widened(median(std::move(samples)));
}

Estimate Stopwatch::ratio(Subject subject, Subject baseline) const {
  std::vector<double> samples;
  for (const Round& round : rounds_) {
    if (!round.contains(subject) || !round.contains(baseline)) continue;
    samples.push_back(round.at(subject).frameMs / round.at(baseline).frameMs);
  }
  const Estimate ratio = median(std::move(samples));
  const double baselineMs = frameMs(baseline).value;
  const Estimate ms =
      widened({ratio.value * baselineMs, ratio.low * baselineMs, ratio.high * baselineMs});
  return {ratio.value, std::min(ms.low / baselineMs, ratio.low),
          std::max(ms.high / baselineMs, ratio.high)};
}

bool Stopwatch::passesOverlap(Subject subject) const {
  return std::ranges::any_of(rounds_, [&](const Round& round) {
    if (!round.contains(subject)) return false;
    const Run& run = round.at(subject);
    return std::reduce(run.passMs.begin(), run.passMs.end()) > 1.01 * run.frameMs;
  });
}

}  // namespace matiz::study
