#include "study/hypothesis.hpp"

#include <algorithm>
#include <variant>

#include "matiz/error.hpp"
#include "sim/simulate.hpp"

namespace matiz::study {
namespace {

/// A first sample finds what a lane costs, and a second spends about this many operations.
constexpr uint64_t kFirstSampleLanes = 4096;
constexpr double kSampleOperations = 2e8;
constexpr double kMostSampleLanes = 1 << 17;
/// Every sample runs all the geometry.
constexpr uint64_t kMostSampledVertices = 6'000'000;
constexpr uint64_t kMostVerticesRunTwice = 200'000;
constexpr uint64_t kSampleStepLimit = 2'000'000;

uint64_t verticesIn(const frame::Step& step) {
  uint64_t vertices = 0;
  if (const auto* pass = std::get_if<frame::RenderPass>(&step)) {
    for (const frame::Draw& draw : pass->draws)
      vertices += uint64_t{draw.count} * draw.instanceCount;
  }
  return vertices;
}

Verdict leaningOf(const Hypothesis& hypothesis) {
  if (hypothesis.operations == 0 && hypothesis.bytesMoved == 0) return Verdict::Neither;
  if (hypothesis.intensity > 2 * hypothesis.balance) return Verdict::Compute;
  return hypothesis.intensity < hypothesis.balance / 2 ? Verdict::Memory : Verdict::Both;
}

}  // namespace

std::optional<bool> Hypothesis::agreesWith(Verdict measured) const {
  if (measured == Verdict::Inconclusive) return std::nullopt;
  return leaning == measured || (leaning == Verdict::Both && measured != Verdict::Neither);
}

Hypothesis hypothesize(const sim::PassCounts& counts, bool isCompute,
                       const sim::DeviceProfile& profile) {
  const sim::Rates& rates =
      isCompute ? profile.computeRates.value_or(profile.rates) : profile.rates;
  Hypothesis hypothesis{
      .profile = profile.name, .balance = rates.balance(), .sampledShare = counts.sampledShare};
  for (const sim::ShaderCounts& shader : counts.shaders) {
    const bool ranWhole = shader.shader.entry().stage == ir::Stage::Vertex;
    hypothesis.operations += shader.operations / (ranWhole ? 1 : counts.sampledShare);
  }
  for (const sim::ResourceTraffic& traffic : counts.traffic) {
    hypothesis.bytesMoved += traffic.moved / counts.sampledShare;
  }
  hypothesis.intensity = hypothesis.operations / std::max(hypothesis.bytesMoved, 1.0);
  hypothesis.budgetShare = hypothesis.bytesMoved / (rates.bytesPerSecond / 60);
  hypothesis.leaning = leaningOf(hypothesis);
  return hypothesis;
}

std::optional<Hypothesis> sampleHypothesis(const frame::Frame& frame, const Options& options) {
  const uint64_t vertices = verticesIn(frame.steps.front());
  if (vertices > kMostSampledVertices) return std::nullopt;
  options.progress("simulating a sample");
  const auto run = [&](uint64_t lanes) {
    const sim::Options sample{
        .profile = options.profile, .stepLimit = kSampleStepLimit, .sampleLanes = lanes};
    return sim::simulate(frame, sample).counts.passes.front();
  };
  try {
    sim::PassCounts counts = run(kFirstSampleLanes);
    const double lanes = std::min(
        kMostSampleLanes, kFirstSampleLanes * kSampleOperations / (counts.work.operations + 1.0));
    const bool isEmpty = counts.work.fragments + counts.work.computeInvocations == 0;
    if (counts.sampledShare < 1 && lanes > 2 * kFirstSampleLanes &&
        (isEmpty || vertices <= kMostVerticesRunTwice)) {
      counts = run(static_cast<uint64_t>(lanes));
    }
    return hypothesize(counts, std::holds_alternative<frame::ComputePass>(frame.steps.front()),
                       options.profile);
  } catch (const Error& error) {
    // The device has run this pass, so the limit that it passed is only the simulator's.
    if (error.kind() != Error::Kind::Input) throw;
    return std::nullopt;
  }
}

}  // namespace matiz::study
