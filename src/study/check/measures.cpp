#include "study/check/measures.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/suggest.hpp"
#include "study/check/stage.hpp"

namespace matiz::study::check {
namespace {

using sim::WorkCounts;

template <auto kCount>
double ofWork(const PassCount& pass) {
  return pass.counts.work.*kCount;
}

template <auto kCount>
double ofPixels(const PassCount& pass) {
  return pass.counts.*kCount;
}

template <auto kCount>
double ofPass(const PassCount& pass) {
  return pass.*kCount;
}

double divergentWavesOf(const PassCount& pass) {
  double waves = 0;
  for (const BranchCount& branch : pass.branches) waves += branch.divergentWaves;
  return waves;
}

double hazardsOf(const PassCount& pass) {
  return pass.hazards.size();
}

constexpr std::array<Measure, 25> kMeasures{{
    {"vertices", ofWork<&WorkCounts::vertices>},
    {"vertex_invocations", ofWork<&WorkCounts::vertexInvocations>, true},
    {"triangles", ofWork<&WorkCounts::triangles>, true},
    {"culled_triangles", ofWork<&WorkCounts::culledTriangles>},
    {"line_segments", ofWork<&WorkCounts::lines>},
    {"points", ofWork<&WorkCounts::points>},
    {"fragments", ofWork<&WorkCounts::fragments>, true},
    {"quads", ofWork<&WorkCounts::quads>, true},
    {"helper_lanes", ofWork<&WorkCounts::helperLanes>, true, "fragments"},
    {"partial_fragments", ofWork<&WorkCounts::partialFragments>},
    {"early_rejections", ofWork<&WorkCounts::earlyRejections>},
    {"late_rejections", ofWork<&WorkCounts::lateRejections>},
    {"discards", ofWork<&WorkCounts::discards>},
    {"covered_pixels", ofPixels<&sim::PassCounts::coveredPixels>},
    {"edge_pixels", ofPixels<&sim::PassCounts::edgePixels>},
    {"overdraw", ofPass<&PassCount::overdraw>, true},
    {"compute_invocations", ofWork<&WorkCounts::computeInvocations>, true},
    {"operations", ofWork<&WorkCounts::operations>, true},
    {"flops", ofWork<&WorkCounts::flops>, true},
    {"lost_operations", ofPass<&PassCount::lostOperations>, true, "operations"},
    {"reads", ofPass<&PassCount::reads>, true},
    {"bytes_requested", ofPass<&PassCount::bytesRequested>, true},
    {"bytes_moved", ofPass<&PassCount::bytesMoved>, true},
    {"divergent_waves", divergentWavesOf},
    {"hazards", hazardsOf, true},
}};

}  // namespace

std::span<const Measure> allMeasures() {
  return kMeasures;
}

const Measure& findMeasure(std::string_view key) {
  std::vector<std::string_view> keys;
  for (const Measure& measure : kMeasures) {
    if (measure.key == key) return measure;
    keys.push_back(measure.key);
  }
  const std::string hint = didYouMean(key, keys);
  throw inputError("'{}' is not a count{}", key,
                   hint.empty() ? fmt::format("; there are {}", fmt::join(keys, ", ")) : hint);
}

Measures measure(const PassCount& pass) {
  Measures values;
  for (const Measure& each : kMeasures) values.emplace(each.key, each.of(pass));
  return values;
}

void addPass(Measures& frame, const Measures& pass) {
  for (const auto& [key, value] : pass) {
    double& all = frame[key];
    all = key == "overdraw" ? std::max(all, value) : all + value;
  }
}

std::string spell(double count) {
  const bool isWhole = count == std::floor(count) && count < 0x1p63;
  return isWhole ? grouped(static_cast<uint64_t>(count)) : fmt::format("{:.3f}", count);
}

Finding findingAbout(const Code& code, std::span<const PassCount> passes, const Measure& measure,
                     double excess, double value) {
  Finding finding{.code = code.name,
                  .severity = code.severity,
                  .pass = passes.size() == 1 ? passes[0].counts.name : "",
                  .cost = {measure.key, excess, excess / value}};
  const bool isTraffic = measure.key == "reads" || measure.key.starts_with("bytes");
  std::pair<uint64_t, uint64_t> most;
  for (const PassCount& pass : passes) {
    for (const LineCount& line : pass.lines) {
      const std::pair<uint64_t, uint64_t> weight{
          isTraffic ? line.reads : 0,
          measure.key == "lost_operations" ? line.lostOperations : line.operations};
      if (!isUsersFile(line.location.file) || (finding.location && weight <= most)) continue;
      most = weight;
      finding.location = line.location;
    }
    if (measure.key == "hazards" && !pass.hazards.empty() &&
        isUsersFile(pass.hazards[0].hazard.location.file)) {
      finding.location = pass.hazards[0].hazard.location;
      break;
    }
  }
  return finding;
}

}  // namespace matiz::study::check
