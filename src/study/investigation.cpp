#include "study/investigation.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "study/guard.hpp"

namespace matiz::study {
namespace {

using variant::Experiment;

std::vector<Experiment> experimentsOf(const Condition& condition) {
  if (condition.against) return {condition.experiment, *condition.against};
  return {condition.experiment};
}

std::string describe(const EndlessLoop& loop) {
  if (!loop.location) return "it would make a loop endless";
  return fmt::format("it would make the loop at {}:{} endless", loop.location->file,
                     loop.location->line);
}

}  // namespace

Investigation::Investigation(device::Device& device, frame::Frame frame, const Options& options)
    : device_(device), frame_(std::move(frame)), options_(options), stopwatch_(device, options) {}

void Investigation::run(std::span<const Experiment> experiments) {
  std::vector<Experiment> fresh(experiments.begin(), experiments.end());
  std::erase_if(fresh, [&](Experiment experiment) { return trials_.contains(experiment); });
  load(fresh);
  const bool anyRuns = std::ranges::any_of(
      fresh, [&](Experiment experiment) { return trials_.at(experiment).loaded != nullptr; });
  if (anyRuns) sample(fresh);
}

void Investigation::load(std::span<const Experiment> experiments) {
  options_.progress("making the variants");
  std::vector<variant::Variant> variants(experiments.size());
  parallelFor(experiments.size(),
              [&](size_t i) { variants[i] = variant::makeVariant(frame_, experiments[i]); });

  std::vector<Trial*> applicable;
  std::vector<frame::Frame> frames;
  for (size_t i = 0; i < experiments.size(); ++i) {
    Trial& trial = trials_[experiments[i]];
    if (auto* frame = std::get_if<frame::Frame>(&variants[i])) {
      trial.reason = variant::whyInvalid(*frame);
      trial.isUnknown = !trial.reason.empty();
      if (trial.isUnknown) continue;
      applicable.push_back(&trial);
      frames.push_back(std::move(*frame));
    } else {
      trial.reason = std::get<variant::NotApplicable>(variants[i]).reason;
    }
  }

  const auto endless = findEndlessLoops(device_, frames, options_);
  std::vector<std::unique_ptr<device::LoadedFrame>*> destinations;
  std::vector<frame::Frame> safe;
  if (!normal_) {
    destinations.push_back(&normal_);
    safe.push_back(frame_);
  }
  for (size_t i = 0; i < frames.size(); ++i) {
    if (endless[i]) {
      *applicable[i] = {.reason = describe(*endless[i]), .isUnknown = true};
      continue;
    }
    destinations.push_back(&applicable[i]->loaded);
    safe.push_back(std::move(frames[i]));
  }

  options_.progress("building pipelines");
  auto loaded = device_.loadAll(safe);
  for (size_t i = 0; i < loaded.size(); ++i) *destinations[i] = std::move(loaded[i]);
}

void Investigation::sample(std::vector<Experiment> experiments) {
  for (const Rule& rule : verdictRules()) {
    for (const Condition& condition : rule.conditions) {
      const std::vector<Experiment> pair = experimentsOf(condition);
      if (std::ranges::find_first_of(pair, experiments) == pair.end()) continue;
      experiments.insert(experiments.end(), pair.begin(), pair.end());
    }
  }
  std::vector<Stopwatch::Subject> subjects{normal_.get()};
  for (const auto& [experiment, trial] : trials_) {
    if (trial.loaded && std::ranges::count(experiments, experiment) > 0) {
      subjects.push_back(trial.loaded.get());
    }
  }
  stopwatch_.sample(subjects);
}

Evidence Investigation::evidenceFor(const Condition& condition) const {
  constexpr Estimate kAnything{1, 0, 1e9};
  for (const Experiment experiment : experimentsOf(condition)) {
    const auto trial = trials_.find(experiment);
    if (trial == trials_.end()) return {Evidence::State::NotRun};
    if (trial->second.isUnknown) return {Evidence::State::Measured, kAnything};
    if (!trial->second.loaded) return {Evidence::State::Absent};
  }
  const auto& baseline = condition.against ? trials_.at(*condition.against).loaded : normal_;
  return {Evidence::State::Measured,
          stopwatch_.ratio(trials_.at(condition.experiment).loaded.get(), baseline.get())};
}

Investigation::Conclusion Investigation::conclude() {
  for (;;) {
    const Judgement judgement = judge([&](const Condition& c) { return evidenceFor(c); });
    if (const Rule* rule = judgement.rule) {
      return {rule->verdict, rule->cause, std::string(rule->reason)};
    }
    if (judgement.missing != nullptr) {
      run(experimentsOf(*judgement.missing));
      continue;
    }
    const std::vector<Experiment> open = experimentsOf(*judgement.undecided);
    const bool canImprove = std::ranges::all_of(
        open, [&](Experiment experiment) { return trials_.at(experiment).loaded != nullptr; });
    if (!canImprove || !stopwatch_.hasTimeLeft()) {
      return {.reason = whyUndecided(*judgement.undecided)};
    }
    sample(open);
  }
}

std::string Investigation::whyUndecided(const Condition& condition) const {
  for (const Experiment experiment : experimentsOf(condition)) {
    const Trial& trial = trials_.at(experiment);
    if (trial.isUnknown) {
      return fmt::format("\"{}\" would decide, but {}.", info(experiment).label, trial.reason);
    }
  }
  const Estimate ratio = evidenceFor(condition).ratio;
  return fmt::format(
      "\"{}\" takes {:.2f} to {:.2f} of the time of \"{}\", and the verdict turns at {}.",
      info(condition.experiment).label, ratio.low, ratio.high,
      condition.against ? info(*condition.against).label : "normal", condition.threshold);
}

std::vector<ExperimentResult> Investigation::results() const {
  std::vector<ExperimentResult> results;
  for (const auto& [experiment, trial] : trials_) {
    results.push_back({.experiment = experiment, .reason = trial.reason});
    if (trial.loaded) results.back().ratio = stopwatch_.ratio(trial.loaded.get(), normal_.get());
  }
  return results;
}

}  // namespace matiz::study
