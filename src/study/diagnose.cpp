#include "study/diagnose.hpp"

#include <cmath>
#include <map>

#include <fmt/core.h>

#include "frame/passes.hpp"
#include "study/guard.hpp"
#include "study/investigation.hpp"
#include "study/isolate.hpp"
#include "study/suspects.hpp"
#include "variant/reads.hpp"

namespace matiz::study {
namespace {

/// How far a pass with lost inputs may be from its time in the frame, and still stand for it.
constexpr double kLikeTheFrame = 0.25;

std::string describe(Verdict verdict, std::optional<Cause> cause) {
  return cause ? fmt::format("{} ({})", name(verdict), name(*cause)) : std::string(name(verdict));
}

void withdraw(PassDiagnosis& pass, std::string reason) {
  pass.verdict = Verdict::Inconclusive;
  pass.cause.reset();
  pass.reason = std::move(reason);
}

/// In a frame of many passes, the first few get experiments, and a few more if they are dear
/// enough.
bool isMinor(const std::vector<PassTime>& dearestFirst, size_t rank) {
  constexpr size_t kManyPasses = 7;
  constexpr size_t kFewestStudied = 3;
  constexpr size_t kMostStudied = 8;
  constexpr double kLeastFrameShare = 0.02;
  if (dearestFirst.size() < kManyPasses || rank < kFewestStudied) return false;
  double totalMs = 0;
  for (const PassTime& pass : dearestFirst) totalMs += pass.ms.value;
  return rank >= kMostStudied || dearestFirst[rank].ms.value < kLeastFrameShare * totalMs;
}

PassDiagnosis minorPass(const PassTime& time, const TimingNotes& timing) {
  PassDiagnosis pass{.time = time,
                     .reason =
                         "It is a small part of the frame, so no experiment was run; "
                         "--all-passes runs them.",
                     .isMinor = true,
                     .timing = timing};
  for (const variant::Experiment experiment : kCoreExperiments) {
    pass.experiments.push_back({experiment, {}, "the pass is a small part of the frame"});
  }
  return pass;
}

class Diagnoser {
 public:
  Diagnoser(device::Device& device, const scene::Scene& scene, const Options& options)
      : device_(device), scene_(scene), options_(options), isolator_(device, scene.frame) {}

  /// `inFrame` is the pass's time among the others, where there are any.
  PassDiagnosis diagnose(size_t step, std::optional<Estimate> inFrame) {
    const IsolatedPass isolated = isolator_.isolate(step);
    std::vector<MaterialShare> materials = weighMaterials(device_, isolated.frame, options_);
    Investigation investigation(device_, isolated.frame, options_);
    investigation.run(kCoreExperiments);
    Investigation::Conclusion conclusion = investigation.conclude();
    const Estimate alone = investigation.normalMs();

    PassDiagnosis pass{
        .time = {frame::passName(scene_.frame, step), inFrame.value_or(alone), step},
        .verdict = conclusion.verdict,
        .cause = conclusion.cause,
        .reason = std::move(conclusion.reason),
        .materials = std::move(materials),
        .experiments = investigation.results(),
        .timing = investigation.timing(),
    };
    if (!isolated.lostInputs.empty() &&
        std::abs((alone.value / pass.time.ms.value) - 1) > kLikeTheFrame) {
      withdraw(pass,
               fmt::format(
                   "Its input '{}' cannot be read back, and without that the pass takes {:.3g} ms.",
                   isolated.lostInputs.front(), alone.value));
    }
    const variant::PassReads reads = variant::readsOf(isolated.frame);
    for (const scene::OtherGuess& guess : scene_.otherGuesses) {
      if (pass.cause && couldMatter(guess.kind, reads)) testGuess(guess, isolated.frame, pass);
    }
    pass.hypothesis = sampleHypothesis(isolated.frame, options_);
    if (pass.cause && !pass.materials.empty()) {
      const uint32_t dearest = pass.materials.front().pipeline;
      pass.suspects = findSuspects(withOnlyPipeline(isolated.frame, dearest), *pass.cause);
    }
    return pass;
  }

 private:
  /// Null for inputs under which a shader never ends: those are not the user's.
  Isolator* isolatorFor(const scene::OtherGuess& guess) {
    const auto [known, isNew] = guessIsolators_.try_emplace(&guess);
    if (isNew) {
      frame::Frame frame = guess.makeFrame();
      if (!findEndlessLoop(device_, frame, options_)) {
        known->second = std::make_unique<Isolator>(device_, std::move(frame));
      }
    }
    return known->second.get();
  }

  /// Repeats the deciding experiments under another guess, and withdraws a verdict that changes.
  void testGuess(const scene::OtherGuess& guess, const frame::Frame& assumed, PassDiagnosis& pass) {
    Isolator* isolator = isolatorFor(guess);
    if (isolator == nullptr) return;
    frame::Frame frame = isolator->isolate(pass.time.step).frame;
    if (readSameData(assumed, frame)) return;

    const Investigation::Conclusion other =
        Investigation(device_, std::move(frame), options_).conclude();
    pass.guesses.push_back({guess.description, other.verdict, other.cause});
    if (other.verdict == pass.verdict && other.cause == pass.cause) return;
    withdraw(pass, fmt::format("The verdict rests on a guess: it is {} as assumed, but {} with {}.",
                               describe(pass.verdict, pass.cause),
                               describe(other.verdict, other.cause), guess.description));
    pass.inputsToSupply = guess.inputs;
  }

  device::Device& device_;
  const scene::Scene& scene_;
  const Options& options_;
  Isolator isolator_;
  std::map<const scene::OtherGuess*, std::unique_ptr<Isolator>> guessIsolators_;
};

}  // namespace

bool couldMatter(scene::OtherGuess::Kind kind, const variant::PassReads& reads) {
  switch (kind) {
    case scene::OtherGuess::Kind::Contents: return reads.isSteered;
    case scene::OtherGuess::Kind::Sizes: return reads.readsBuffers || !reads.textures.empty();
    default: return true;
  }
}

Diagnosis diagnose(device::Device& device, const scene::Scene& scene, const Options& options) {
  Diagnoser diagnoser(device, scene, options);
  Diagnosis diagnosis;
  if (const std::vector<size_t> steps = frame::passSteps(scene.frame); steps.size() == 1) {
    requireLoopsEnd(device, scene.frame, options);
    diagnosis.passes = {diagnoser.diagnose(steps.front(), std::nullopt)};
    diagnosis.pace = judgePace(scene.pace, diagnosis.passes.front().time.ms.value);
    return diagnosis;
  }
  const Profile times = profile(device, scene.frame, options);
  // This keeps its pipelines built and its contents uploaded for all that follow.
  const std::unique_ptr<device::LoadedFrame> whole = device.load(scene.frame);
  for (size_t rank = 0; rank < times.passes.size(); ++rank) {
    const PassTime& pass = times.passes[rank];
    diagnosis.passes.push_back(isMinor(times.passes, rank) && !options.diagnosesEveryPass
                                   ? minorPass(pass, times.timing)
                                   : diagnoser.diagnose(pass.step, pass.ms));
  }
  diagnosis.pace = judgePace(scene.pace, times.frameMs.value);
  return diagnosis;
}

}  // namespace matiz::study
