#include "study/proof.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/simulate.hpp"
#include "study/guard.hpp"

namespace matiz::study {
namespace {

/// In the mean over the image.
constexpr double kMostLossyError = 2.0 / 255;
/// For each pass.
constexpr uint64_t kHazardLanes = 4096;

/// In the first and the last of the draft's frames: as given, and with other uniforms.
std::vector<sim::Hazard> hazardsOf(const Proof::Draft& draft) {
  std::vector<sim::Hazard> all;
  for (const frame::Frame* frame : {&draft.frames().front(), &draft.frames().back()}) {
    const sim::FrameCounts counts = sim::simulate(*frame, {.sampleLanes = kHazardLanes}).counts;
    for (const sim::PassCounts& pass : counts.passes) {
      for (const sim::ShaderCounts& shader : pass.shaders) {
        for (sim::Hazard hazard : shader.hazards) {
          // A varying is no output yet: the images show what becomes of it.
          if (shader.shader.entry().stage == ir::Stage::Vertex) hazard.reachesOutput = false;
          all.push_back(std::move(hazard));
        }
      }
    }
  }
  return all;
}

}  // namespace

Proof::Proof(device::Device& device, const Draft& input, std::vector<std::string> descriptions,
             const Options& options)
    : device_(device), options_(options), descriptions_(std::move(descriptions)), input_(input) {}

const Outputs& Proof::expected(const Draft& draft, std::vector<Outputs>& known, size_t trial) {
  while (known.size() <= trial) known.push_back(outputsOf(device_, draft.frames()[known.size()]));
  return known[trial];
}

Proof::Finding Proof::check(const Draft& draft, bool isLossy) {
  const auto loops = findEndlessLoops(device_, draft.frames(), options_);
  if (std::ranges::any_of(loops, [](const auto& loop) { return loop.has_value(); })) {
    return {"it makes a loop run that does not end"};
  }
  Finding finding;
  for (size_t trial = 0; trial < descriptions_.size(); ++trial) {
    options_.progress("comparing images");
    const Outputs& before = adopted_ && !isLossy ? expected(*adopted_, adoptedOutputs_, trial)
                                                 : expected(input_, inputOutputs_, trial);
    const ImageError error = errorBetween(before, outputsOf(device_, draft.frames()[trial]));
    finding.error = worstOf(finding.error, error);
    if (isLossy ? error.mean <= kMostLossyError : error.isSame()) continue;
    finding.objection = fmt::format("{:.2g}% of the image changes {}",
                                    100 * (1 - error.matchingShare), descriptions_[trial]);
    if (isLossy) finding.objection += fmt::format(", by {:.1f}/255 in the mean", 255 * error.mean);
    return finding;
  }
  finding.objection = newHazard(draft);
  return finding;
}

/// Lines move, and so does work between stages, so hazards are told apart by their kind alone.
std::string Proof::newHazard(const Draft& draft) {
  options_.progress("looking for hazards");
  if (!inputHazards_) inputHazards_ = hazardsOf(input_);
  const std::vector<sim::Hazard> hazards = hazardsOf(draft);
  for (const sim::Hazard& hazard : hazards) {
    const auto isAsBad = [&](const sim::Hazard& old) {
      return old.kind == hazard.kind && (old.reachesOutput || !hazard.reachesOutput);
    };
    if (std::ranges::any_of(*inputHazards_, isAsBad)) continue;
    return fmt::format("it adds a hazard: an undefined result of the kind '{}'", name(hazard.kind));
  }
  return {};
}

void Proof::adopt(const Draft& draft) {
  adopted_ = draft;
  adoptedOutputs_.clear();
}

bool Proof::isBlank() const {
  return !inputOutputs_.empty() && std::ranges::all_of(inputOutputs_, &Outputs::isBlank);
}

}  // namespace matiz::study
