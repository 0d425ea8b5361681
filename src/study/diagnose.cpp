#include "study/diagnose.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "frame/passes.hpp"
#include "study/guard.hpp"
#include "study/investigation.hpp"
#include "study/suspects.hpp"
#include "variant/texture_reads.hpp"

namespace matiz::study {
namespace {

using variant::Experiment;

/// Always shown, whether or not the verdict needs them.
constexpr Experiment kCoreExperiments[] = {
    Experiment::Control,     Experiment::HalfResolution, Experiment::NoArithmetic,
    Experiment::FewerTexels, Experiment::NarrowerTexels, Experiment::NoArithmeticFewerTexels,
};

/// Texels that decide no address, branch or loop count cannot change the work.
bool couldMatter(const scene::OtherGuess& guess, const frame::Frame& frame) {
  if (guess.kind == scene::OtherGuess::Kind::Values) return true;
  return std::ranges::any_of(variant::texturesRead(frame), [&](const auto& texture) {
    return guess.kind == scene::OtherGuess::Kind::Sizes || texture.second != 0;
  });
}

std::string describe(Verdict verdict, std::optional<Cause> cause) {
  return cause ? fmt::format("{} ({})", name(verdict), name(*cause)) : std::string(name(verdict));
}

/// Repeats the deciding experiments under each other guess, and withdraws a verdict that changes.
void testGuesses(device::Device& device, const scene::Scene& scene, const Options& options,
                 PassDiagnosis& pass) {
  for (const scene::OtherGuess& guess : scene.otherGuesses) {
    if (pass.verdict == Verdict::Inconclusive || !couldMatter(guess, scene.frame)) continue;
    const frame::Frame frame = guess.makeFrame();
    // Inputs under which the shader never ends are not the user's.
    if (findEndlessLoops(device, {&frame, 1}, options).front()) continue;

    const Investigation::Conclusion other = Investigation(device, frame, options).conclude();
    pass.guesses.push_back({guess.description, other.verdict, other.cause});
    if (other.verdict == pass.verdict && other.cause == pass.cause) continue;
    pass.reason = fmt::format("The verdict rests on a guess: it is {} as assumed, but {} with {}.",
                              describe(pass.verdict, pass.cause),
                              describe(other.verdict, other.cause), guess.description);
    pass.verdict = Verdict::Inconclusive;
    pass.cause.reset();
    pass.inputsToSupply = guess.inputs;
  }
}

}  // namespace

Diagnosis diagnose(device::Device& device, const scene::Scene& scene, const Options& options) {
  requireLoopsEnd(device, scene.frame, options);
  Investigation investigation(device, scene.frame, options);
  investigation.run(kCoreExperiments);
  Investigation::Conclusion conclusion = investigation.conclude();

  PassDiagnosis pass{
      .time = {frame::passName(scene.frame, 0), investigation.normalMs()},
      .verdict = conclusion.verdict,
      .cause = conclusion.cause,
      .reason = std::move(conclusion.reason),
      .experiments = investigation.results(),
      .timing = investigation.timing(),
  };
  testGuesses(device, scene, options, pass);
  if (pass.cause) pass.suspects = findSuspects(scene.frame, *pass.cause);
  return {{std::move(pass)}};
}

}  // namespace matiz::study
