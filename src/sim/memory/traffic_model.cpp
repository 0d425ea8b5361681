// From the lines that a pass touched to the bytes that it moves. Each line moves once. A line that
// several units fetch moves again unless it is still cached, which depends on how much else has
// been touched in between.

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <variant>

#include "sim/memory/attachments.hpp"
#include "sim/memory/traffic.hpp"

namespace matiz::sim {
namespace {

using Tally = TrafficMeter::Tally;

/// One resource's use by the whole pass, in bytes, even where only a sample of the pass ran.
struct Demand {
  ResourceTraffic traffic;
  double requested = 0;
  double footprint = 0;
  double fetched = 0;
  double units = 0;
};

void addLevel(Demand& demand, std::span<const Tally* const> tallies, size_t level, double share) {
  const LineSet& shape = tallies[0]->levels[level];
  std::vector<bool> seen(shape.count);
  uint64_t distinct = 0;
  uint64_t fetches = 0;
  uint64_t units = 0;
  for (const Tally* tally : tallies) {
    const LineSet& lines = tally->levels[level];
    fetches += lines.fetches;
    units += lines.units;
    for (const uint32_t line : lines.touched) {
      distinct += seen[line] ? 0 : 1;
      seen[line] = true;
    }
  }
  if (distinct == 0) return;
  // Units that were left out would find new lines only as far as those that ran found their own.
  const double growth = std::pow(1 / share, static_cast<double>(distinct) / fetches);
  demand.traffic.touched += distinct * shape.lineBytes;
  demand.footprint += std::min<double>(distinct * growth, shape.count) * shape.lineBytes;
  demand.fetched += fetches * shape.lineBytes / share;
  demand.units = std::max(demand.units, units / share);
}

/// Joins the meters' tallies of one kind of resource. `identify` names the resource of an index.
template <class TalliesOf, class Identify>
void addDemands(std::vector<Demand>& demands, std::span<const TrafficMeter* const> meters,
                double share, const TalliesOf& talliesOf, const Identify& identify) {
  const size_t slots = meters.empty() ? 0 : talliesOf(*meters[0]).size();
  for (size_t slot = 0; slot < slots; ++slot) {
    std::vector<const Tally*> tallies;
    for (const TrafficMeter* meter : meters) {
      const Tally& tally = talliesOf(*meter)[slot];
      if (tally.requested != 0) tallies.push_back(&tally);
    }
    if (tallies.empty()) continue;
    Demand demand{identify(static_cast<uint32_t>(slot / TrafficMeter::kRoles))};
    demand.traffic.role = static_cast<ResourceTraffic::Role>(slot % TrafficMeter::kRoles);
    for (const Tally* tally : tallies) demand.traffic.requested += tally->requested;
    // Geometry is never sampled.
    const double ran = demand.traffic.role == ResourceTraffic::Role::Geometry ? 1 : share;
    demand.requested = demand.traffic.requested / ran;
    for (size_t level = 0; level < tallies[0]->levels.size(); ++level) {
      addLevel(demand, tallies, level, ran);
    }
    demands.push_back(std::move(demand));
  }
}

/// How much of a resource is touched between two units' fetches of one line. Units that use their
/// lines fully share them with their neighbours, at most a row of units apart. The more of each
/// line goes unused, the more the reads are scattered over the whole footprint.
double reuseDistance(const Demand& demand) {
  if (demand.fetched == 0) return 0;
  const double rowOfUnits = demand.fetched / std::sqrt(demand.units);
  const double unused = 1 - (demand.requested / demand.fetched);
  return std::min(demand.footprint, std::max(rowOfUnits, unused * demand.footprint));
}

}  // namespace

std::vector<ResourceTraffic> modelTraffic(const Memory& memory, const DeviceProfile& profile,
                                          std::span<const TrafficMeter* const> meters,
                                          const PassCounts& counts) {
  const frame::Frame& frame = memory.frame();
  const double share = counts.sampledShare;
  std::vector<Demand> demands;
  addDemands(
      demands, meters, share, [](const TrafficMeter& meter) { return meter.textureTallies(); },
      [&](uint32_t i) {
        return ResourceTraffic{.name = frame.textures[{i}].name, .texture = {i}};
      });
  addDemands(
      demands, meters, share, [](const TrafficMeter& meter) { return meter.bufferTallies(); },
      [&](uint32_t i) { return ResourceTraffic{.name = frame.buffers[{i}].name, .buffer = {i}}; });

  // All resources share the cache, but one whose lines come round more often keeps them.
  std::vector<double> distances;
  std::transform(demands.begin(), demands.end(), std::back_inserter(distances), reuseDistance);
  std::ranges::sort(distances);
  std::vector<double> sumsBefore(distances.size());
  std::exclusive_scan(distances.begin(), distances.end(), sumsBefore.begin(), 0.0);
  std::vector<ResourceTraffic> traffic;
  traffic.reserve(demands.size());
  for (const Demand& demand : demands) {
    const double own = reuseDistance(demand);
    const size_t shorter = std::ranges::lower_bound(distances, own) - distances.begin();
    const double between =
        sumsBefore[shorter] + (own * static_cast<double>(distances.size() - shorter));
    const double again = (demand.fetched - demand.footprint) * missShare(profile, between);
    traffic.push_back(demand.traffic);
    traffic.back().moved = std::llround((demand.footprint + again) * share);
  }

  if (const auto* pass = std::get_if<frame::RenderPass>(&frame.steps[counts.step])) {
    const std::vector<ResourceTraffic> attachments =
        modelAttachments(frame, *pass, profile, counts);
    traffic.insert(traffic.end(), attachments.begin(), attachments.end());
  }
  return traffic;
}

}  // namespace matiz::sim
