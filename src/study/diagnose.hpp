#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/scene.hpp"
#include "study/hypothesis.hpp"
#include "study/materials.hpp"
#include "study/pace.hpp"
#include "study/profile.hpp"
#include "study/rules.hpp"
#include "variant/reads.hpp"

namespace matiz::study {

struct ExperimentResult {
  variant::Experiment experiment;
  /// The variant's time over the normal time. Where it does not apply, `reason` says why.
  std::optional<Estimate> ratio;
  std::string reason;
};

/// What the experiments say under another guess at the inputs.
struct GuessResult {
  std::string description;
  Verdict verdict = Verdict::Inconclusive;
  std::optional<Cause> cause;
};

struct Suspect {
  Location location;
  double share = 0;  ///< Of the shader's arithmetic, or of its reads.
};

struct PassDiagnosis {
  PassTime time;
  Verdict verdict = Verdict::Inconclusive;
  std::optional<Cause> cause;
  /// One sentence: what the evidence shows, or why it is not enough.
  std::string reason;
  /// It is so small a part of a frame of many passes that no experiment was run on it.
  bool isMinor = false;
  std::vector<MaterialShare> materials;
  /// The guessed inputs that the verdict turned out to rest on.
  std::vector<scene::Assumption> inputsToSupply;
  std::vector<ExperimentResult> experiments;
  std::vector<GuessResult> guesses;
  /// The lines that look dearest for the cause: a guess from the text, not a measurement.
  std::vector<Suspect> suspects;
  TimingNotes timing;
  /// What counts alone would have suggested.
  std::optional<Hypothesis> hypothesis;
};

struct Diagnosis {
  std::vector<PassDiagnosis> passes;  ///< Dearest first.
  std::optional<PaceVerdict> pace;
};

/// Always shown, whether or not the verdict needs them.
inline constexpr variant::Experiment kCoreExperiments[] = {
    variant::Experiment::Control,        variant::Experiment::HalfResolution,
    variant::Experiment::NoArithmetic,   variant::Experiment::FewerTexels,
    variant::Experiment::NarrowerTexels, variant::Experiment::NoArithmeticFewerTexels,
};

/// Contents that decide no address, branch or loop count cannot change the work.
bool couldMatter(scene::OtherGuess::Kind kind, const variant::PassReads& reads);

Diagnosis diagnose(device::Device& device, const scene::Scene& scene, const Options& options = {});

}  // namespace matiz::study
