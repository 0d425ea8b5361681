#include "variant/rewrite/passes/front_to_back.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "frame/image.hpp"
#include "frame/passes.hpp"
#include "frame/slots.hpp"
#include "sim/simulate.hpp"
#include "variant/rewrite/proposers.hpp"

namespace matiz::variant::rewrite {
namespace {

using frame::Compare;

constexpr frame::Extent kProbeSize{48, 48};

bool favoursGreater(const frame::RenderPipeline& pipeline) {
  const Compare compare = pipeline.depthStencil.compare;
  return compare == Compare::Greater || compare == Compare::GreaterEqual;
}

/// Whether the depth test alone decides what it leaves, wherever it comes among its like.
bool isOpaque(const frame::RenderPipeline& pipeline) {
  const frame::DepthStencilState& depth = pipeline.depthStencil;
  const auto replaces = [](const frame::ColorState& color) {
    return !color.blend && color.writeMask == 0xF;
  };
  const auto onlyReads = [](const frame::Slot& slot) { return slot.access == ir::Access::Read; };
  const bool sorts = depth.compare == Compare::Less || depth.compare == Compare::LessEqual ||
                     favoursGreater(pipeline);
  return sorts && depth.write && depth.front == frame::StencilFace() &&
         depth.back == frame::StencilFace() && std::ranges::all_of(pipeline.colors, replaces) &&
         std::ranges::all_of(frame::slotsOf(pipeline), onlyReads);
}

/// The runs of draws, as [first, end), that may come in any order.
std::vector<std::pair<size_t, size_t>> opaqueRuns(const frame::Frame& frame,
                                                  const frame::RenderPass& pass) {
  std::vector<std::pair<size_t, size_t>> runs;
  for (size_t i = 0; i < pass.draws.size(); ++i) {
    const frame::RenderPipeline& pipeline = frame.renderPipelines[pass.draws[i].pipeline];
    if (!isOpaque(pipeline)) continue;
    const bool goesOn = !runs.empty() && runs.back().second == i &&
                        favoursGreater(frame.renderPipelines[pass.draws[i - 1].pipeline]) ==
                            favoursGreater(pipeline);
    if (!goesOn) runs.emplace_back(i, i);
    ++runs.back().second;
  }
  std::erase_if(runs, [](const auto& run) { return run.second - run.first < 2; });
  return runs;
}

/// How far away a draw is, from 0 to 1. One that covers nothing is at 1.
struct Distance {
  double mean = 1;
  double nearest = 1;
};

Distance distanceIn(const frame::Image& depths, bool isReversed) {
  Distance distance;
  double sum = 0;
  double covered = 0;
  for (uint32_t i = 0; i < depths.size.texels(); ++i) {
    const double depth = depths.at(i % depths.size.width, i / depths.size.width)[0];
    const double away = isReversed ? 1 - depth : depth;
    if (away == 1) continue;
    sum += away;
    distance = {sum / ++covered, std::min(distance.nearest, away)};
  }
  return distance;
}

/// Each draw of the pass at `step` is simulated alone, for depth alone, in a tiny target.
std::vector<Distance> distancesOf(const frame::Frame& frame, size_t step) {
  frame::Frame probe = frame;
  probe.steps.resize(step);
  std::erase_if(probe.steps, [](const frame::Step& earlier) {
    return std::holds_alternative<frame::RenderPass>(earlier);
  });
  const std::vector<frame::Draw>& draws = std::get<frame::RenderPass>(frame.steps[step]).draws;
  std::vector<frame::TextureId> targets;
  for (frame::Draw draw : draws) {
    const frame::RenderPipeline& own = frame.renderPipelines[draw.pipeline];
    const bool isReversed = favoursGreater(own);
    draw.pipeline = probe.renderPipelines.add(
        {.vertex = own.vertex,
         .vertexLayouts = own.vertexLayouts,
         .topology = own.topology,
         .depthStencil = {.compare = isReversed ? Compare::Greater : Compare::Less,
                          .write = true}});
    draw.viewport.reset();
    draw.scissor.reset();
    targets.push_back(
        probe.textures.add({.format = ir::TextureFormat::Depth32Float, .size = kProbeSize}));
    probe.steps.emplace_back(frame::RenderPass{
        .depth =
            frame::DepthAttachment{.view = {targets.back()}, .clear = isReversed ? 0.0F : 1.0F},
        .draws = {std::move(draw)}});
  }
  const sim::Simulation simulation = sim::simulate(probe, {.counts = false});
  std::vector<Distance> distances(draws.size());
  for (size_t i = 0; i < draws.size(); ++i) {
    distances[i] = distanceIn(simulation.memory.read(targets[i], 0),
                              favoursGreater(frame.renderPipelines[draws[i].pipeline]));
  }
  return distances;
}

}  // namespace

std::vector<Change> frontToBackOrders(const frame::Frame& frame, size_t step) {
  const auto* pass = std::get_if<frame::RenderPass>(&frame.steps[step]);
  // With no colour there is little shading to save.
  if (pass == nullptr || !pass->depth || pass->colors.empty()) return {};
  const auto runs = opaqueRuns(frame, *pass);
  if (runs.empty()) return {};
  const std::vector<Distance> distances = distancesOf(frame, step);
  std::vector<Change> changes;
  for (const auto measure : {&Distance::mean, &Distance::nearest}) {
    std::vector<uint32_t> order(pass->draws.size());
    std::iota(order.begin(), order.end(), 0);
    for (const auto& [first, end] : runs) {
      std::ranges::stable_sort(std::span(order).subspan(first, end - first), {},
                               [&](uint32_t draw) { return distances[draw].*measure; });
    }
    const bool isKnown = !changes.empty() && changes[0].adjustment->indices == order;
    if (isKnown || std::ranges::is_sorted(order)) continue;
    changes.push_back(
        {.summary = fmt::format("'{}' draws its opaque things front to back",
                                frame::passName(frame, step)),
         .notes = {"this order suits this view; where the camera moves, sort by distance in each "
                   "frame"},
         .adjustment = scene::Adjustment{.kind = scene::Adjustment::Kind::DrawOrder,
                                         .step = step,
                                         .indices = std::move(order)}});
  }
  return changes;
}

std::vector<Proposal> proposeFrontToBack(const Draft& draft, const Settings& /*settings*/) {
  std::vector<Proposal> proposals;
  for (const size_t step : frame::passSteps(draft.frame())) {
    std::vector<Change> orders = frontToBackOrders(draft.frame(), step);
    if (!orders.empty()) proposals.push_back({.changes = std::move(orders)});
  }
  return proposals;
}

}  // namespace matiz::variant::rewrite
