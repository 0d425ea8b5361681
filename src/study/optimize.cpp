#include "study/optimize.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "study/guard.hpp"
#include "study/mediump.hpp"
#include "study/proof.hpp"
#include "study/timed_frames.hpp"
#include "variant/rewrite/diff.hpp"
#include "variant/rewrite/uniform_values.hpp"

namespace matiz::study {
namespace {

using variant::rewrite::Change;
using variant::rewrite::Draft;
using variant::rewrite::Proposal;
using variant::rewrite::Rewrite;

/// A smaller gain is not worth a change to the user's code.
constexpr double kLeastSpeedup = 1.01;
/// The interval to aim for once it is known that there is a gain.
constexpr double kSpeedupPrecision = 1.01;

struct Race {
  Estimate baselineMs;
  std::vector<Estimate> ms;
  std::vector<Estimate> speedups;
};

Race race(device::Device& device, const frame::Frame& baseline, std::vector<frame::Frame> rivals,
          const Options& options) {
  rivals.insert(rivals.begin(), baseline);
  TimedFrames timed(device, rivals, options, 0.5);
  timed.sampleUntil([&](size_t rival) {
    const Estimate speedup = timed.ratio(0, rival);
    return rival == 0 || speedup.high < kLeastSpeedup ||
           (speedup.low > kLeastSpeedup && speedup.high < speedup.low * kSpeedupPrecision);
  });
  Race result{timed.frameMs(0)};
  for (size_t i = 1; i < rivals.size(); ++i) {
    result.ms.push_back(timed.frameMs(i));
    result.speedups.push_back(timed.ratio(0, i));
  }
  return result;
}

bool isGain(const Estimate& speedup) {
  return speedup.low > kLeastSpeedup;
}

std::string timingReason(const Estimate& speedup) {
  const char* verdict = speedup.high < 1 ? "it is slower" : "it shows no gain";
  return fmt::format("{}: {:.3f} times as fast, between {:.3f} and {:.3f}",
                     isGain(speedup) ? "it gains" : verdict, speedup.value, speedup.low,
                     speedup.high);
}

void describe(const Change& change, RewriteResult& result) {
  result.summary = change.summary;
  result.details = change.details;
  result.notes = change.notes;
}

class Optimizer {
 public:
  Optimizer(device::Device& device, const Draft& input, std::vector<std::string> descriptions,
            const Options& options)
      : device_(device),
        options_(options),
        input_(input),
        best_(input),
        proof_(device, input, std::move(descriptions), options) {}

  void tryRewrite(const Rewrite& rewrite, const variant::rewrite::Settings& settings) {
    options_.progress(fmt::format("looking for rewrites: {}", rewrite.kind));
    const Draft base = best_;
    std::vector<const Change*> kept;
    for (const Proposal& proposal : rewrite.propose(base, settings)) {
      RewriteResult& result =
          result_.rewrites.emplace_back(RewriteResult{.kind = std::string(rewrite.kind),
                                                      .isLossy = rewrite.isLossy,
                                                      .place = inInput(proposal.place, base),
                                                      .reason = proposal.refusal});
      decide(proposal, base, kept, result);
    }
  }

  Optimization finish() && {
    const auto& rewrites = result_.rewrites;
    if (std::ranges::any_of(rewrites, &RewriteResult::isAccepted)) proveWhole();
    if (std::ranges::none_of(rewrites, &RewriteResult::isAccepted)) {
      result_.beforeMs = result_.afterMs = race(device_, input_.frame(), {}, options_).baselineMs;
    }
    result_.isBlank = proof_.isBlank();
    result_.frame = best_.frame();
    result_.adjustments = best_.adjustments();
    for (SourceFile& file : best_.files()) result_.files.push_back(compared(std::move(file)));
    return std::move(result_);
  }

 private:
  struct Rival {
    const Change* change;
    Draft draft;
    ImageError error;
  };

  /// The changes of `proposal` that keep the image. Leaves in `result` why the first did not.
  std::vector<Rival> provedRivals(const Proposal& proposal, const Draft& base,
                                  std::vector<const Change*> kept, RewriteResult& result) {
    std::vector<Rival> rivals;
    kept.push_back(nullptr);
    for (const Change& change : proposal.changes) {
      kept.back() = &change;
      Proof::Finding finding;
      try {
        Draft draft = base.with(kept);
        finding = proof_.check(draft, result.isLossy);
        if (finding.objection.empty()) rivals.push_back({&change, std::move(draft), finding.error});
      } catch (const Error& error) {
        finding.objection = fmt::format("it cannot be applied: {}", error.message());
      }
      if (&change != proposal.changes.data()) continue;
      describe(change, result);
      result.reason = finding.objection;
      result.error = finding.error;
    }
    return rivals;
  }

  void decide(const Proposal& proposal, const Draft& base, std::vector<const Change*>& kept,
              RewriteResult& result) {
    std::vector<Rival> rivals = provedRivals(proposal, base, kept, result);
    if (rivals.empty()) return;
    std::vector<frame::Frame> frames(rivals.size());
    std::ranges::transform(rivals, frames.begin(),
                           [](const Rival& rival) { return rival.draft.frame(); });
    const std::vector<Estimate> speedups =
        race(device_, best_.frame(), std::move(frames), options_).speedups;
    // An earlier rival is the simpler one, and yields only to one that is clearly faster.
    size_t winner = 0;
    for (size_t i = 1; i < rivals.size(); ++i) {
      if (speedups[i].low > speedups[winner].low * kLeastSpeedup) winner = i;
      if (isGain(speedups[i]) && !isGain(speedups[winner])) winner = i;
    }
    describe(*rivals[winner].change, result);
    result.speedup = speedups[winner];
    result.error = rivals[winner].error;
    result.reason = timingReason(speedups[winner]);
    result.isAccepted = isGain(speedups[winner]);
    if (!result.isAccepted) return;
    kept.push_back(rivals[winner].change);
    best_ = std::move(rivals[winner].draft);
    if (result.isLossy) proof_.adopt(best_);
  }

  /// Each image was compared with the input's, with all earlier rewrites in place. The times were
  /// not, and the best of several flatters itself.
  void proveWhole() {
    const Race whole = race(device_, input_.frame(), {best_.frame()}, options_);
    const bool holds = whole.speedups[0].low > 1;
    for (RewriteResult& rewrite : result_.rewrites) {
      if (!rewrite.isAccepted) continue;
      if (holds) {
        result_.error = worstOf(result_.error, rewrite.error);
        continue;
      }
      rewrite.isAccepted = false;
      rewrite.reason = "timed again with all that was kept, " + timingReason(whole.speedups[0]);
    }
    if (!holds) {
      best_ = input_;
      return;
    }
    result_.speedup = whole.speedups[0];
    result_.beforeMs = whole.baselineMs;
    result_.afterMs = whole.ms[0];
  }

  static std::optional<std::string> textIn(const Draft& draft, const std::string& name) {
    for (SourceFile& file : draft.files()) {
      if (file.name == name) return std::move(file.text);
    }
    return std::nullopt;
  }

  std::optional<Location> inInput(std::optional<Location> place, const Draft& draft) const {
    if (!place) return place;
    const std::optional<std::string> before = textIn(input_, place->file);
    const std::optional<std::string> now = textIn(draft, place->file);
    if (before && now) place->line = variant::rewrite::lineBefore(*before, *now, place->line);
    return place;
  }

  RewrittenFile compared(SourceFile file) const {
    const std::optional<std::string> before = textIn(input_, file.name);
    const std::string name = std::filesystem::path(file.name).filename().string();
    std::string diff =
        variant::rewrite::unifiedDiff(before ? name : "", before.value_or(""), name, file.text);
    return {std::move(file.name), before, std::move(file.text), std::move(diff)};
  }

  device::Device& device_;
  const Options& options_;
  const Draft& input_;
  Draft best_;
  Proof proof_;
  Optimization result_;
};

}  // namespace

Optimization optimize(device::Device& device, const scene::Scene& scene, std::vector<Trial> trials,
                      const variant::rewrite::Settings& settings, const Options& options,
                      std::span<const Rewrite> rewrites) {
  const auto fixedValues = variant::rewrite::uniformValues(scene.frame, settings.fixedUniforms);
  requireLoopsEnd(device, scene.frame, options);
  std::ranges::move(trialsOf(scene, settings.fixedUniforms), std::back_inserter(trials));
  std::vector<frame::Frame> others;
  std::vector<std::string> descriptions{"as it was given"};
  for (Trial& trial : trials) {
    if (trial.frame.renderPipelines.size() != scene.frame.renderPipelines.size()) continue;
    if (variant::rewrite::uniformValues(trial.frame, settings.fixedUniforms) != fixedValues)
      continue;
    if (findEndlessLoop(device, trial.frame, options)) continue;
    others.push_back(std::move(trial.frame));
    descriptions.push_back(std::move(trial.description));
  }

  const Draft input(scene, std::move(others));
  Optimizer optimizer(device, input, descriptions, options);
  variant::rewrite::Settings onDevice = settings;
  onDevice.lowersMediump = settings.allowsLossy && lowersMediump(device);
  for (const Rewrite& rewrite : rewrites) {
    if (!rewrite.isLossy || settings.allowsLossy) optimizer.tryRewrite(rewrite, onDevice);
  }
  Optimization result = std::move(optimizer).finish();
  result.trials.assign(descriptions.begin() + 1, descriptions.end());
  return result;
}

}  // namespace matiz::study
