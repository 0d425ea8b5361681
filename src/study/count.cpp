#include "study/count.hpp"

#include <algorithm>
#include <chrono>
#include <utility>
#include <variant>

#include "study/by_line.hpp"
#include "study/hazards.hpp"

namespace matiz::study {

std::string_view name(BranchCount::Kind kind) {
  constexpr std::string_view kNames[] = {"if", "choice", "switch", "loop"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view name(HazardCount::Reach reach) {
  constexpr std::string_view kNames[] = {"nowhere", "output", "picture"};
  return kNames[static_cast<size_t>(reach)];
}

std::string_view whatLanesMet(sim::HazardKind kind) {
  constexpr std::string_view kPhrases[] = {
      "a square root outside its domain",
      "a power outside its domain",
      "a logarithm of zero or less",
      "an inverse function outside its domain",
      "a zero vector to normalize",
      "a division by zero",
      "an index out of range",
      "a derivative or a mip choice while part of their quad was elsewhere"};
  return kPhrases[static_cast<size_t>(kind)];
}

sim::Simulation runSimulator(const frame::Frame& frame, sim::Options simulation,
                             const Options& options) {
  using Clock = std::chrono::steady_clock;
  options.progress("simulating");
  simulation.onProgress = [&options, last = Clock::now()]() mutable {
    if (Clock::now() - last < std::chrono::milliseconds(250)) return;
    last = Clock::now();
    options.progress("simulating");
  };
  return sim::simulate(frame, simulation);
}

Count count(const frame::Frame& frame, sim::Options simulation, const Options& options) {
  Count result{simulation.profile};
  sim::FrameCounts counts = runSimulator(frame, std::move(simulation), options).counts;
  result.passes.reserve(counts.passes.size());
  for (sim::PassCounts& counted : counts.passes) {
    PassCount& pass = result.passes.emplace_back(PassCount{std::move(counted)});
    pass.isCompute = std::holds_alternative<frame::ComputePass>(frame.steps[pass.counts.step]);
    pass.overdraw = static_cast<double>(pass.counts.work.fragments) /
                    static_cast<double>(std::max<uint64_t>(pass.counts.coveredPixels, 1));
    for (const sim::ShaderCounts& shader : pass.counts.shaders) {
      pass.reads += shader.reads;
      pass.lostOperations += shader.lostOperations;
    }
    for (const sim::ResourceTraffic& traffic : pass.counts.traffic) {
      pass.bytesRequested += traffic.requested;
      pass.bytesMoved += traffic.moved;
    }
    pass.hypothesis = hypothesize(pass.counts, pass.isCompute, result.profile);
    countByLine(pass);
  }
  traceHazards(frame, result.passes);
  return result;
}

}  // namespace matiz::study
