#include "study/materials.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "study/guard.hpp"
#include "study/timed_frames.hpp"

namespace matiz::study {
namespace {

/// Each needs targets of its own on the device.
constexpr size_t kMostAtOnce = 10;
constexpr double kWantedShareWidth = 0.04;
constexpr double kShareOfBudget = 0.5;

using Materials = std::vector<MaterialShare>;

Materials materialsOf(const frame::Frame& frame) {
  std::map<uint32_t, MaterialShare> byPipeline;
  const auto count = [&](const auto& calls, const auto& pipelines) {
    for (const auto& call : calls) {
      const MaterialShare first{pipelines[call.pipeline].name, call.pipeline.index};
      ++byPipeline.try_emplace(first.pipeline, first).first->second.calls;
    }
  };
  if (const auto* render = std::get_if<frame::RenderPass>(&frame.steps.front())) {
    count(render->draws, frame.renderPipelines);
  } else {
    count(std::get<frame::ComputePass>(frame.steps.front()).dispatches, frame.computePipelines);
  }
  Materials materials;
  materials.reserve(byPipeline.size());
  for (auto& entry : byPipeline) materials.push_back(std::move(entry.second));
  return materials;
}

template <class Predicate>
frame::Frame withoutCalls(frame::Frame frame, const Predicate& usesPipeline) {
  const auto matches = [&](const auto& call) { return usesPipeline(call.pipeline.index); };
  if (auto* render = std::get_if<frame::RenderPass>(&frame.steps.front())) {
    std::erase_if(render->draws, matches);
  } else {
    std::erase_if(std::get<frame::ComputePass>(frame.steps.front()).dispatches, matches);
  }
  return frame;
}

/// Gives each material the share that goes with its whole group, which is 0 if the pass would not
/// end without that.
void weighGroups(device::Device& device, const frame::Frame& frame,
                 std::span<const std::span<MaterialShare>> groups, const Options& options) {
  std::vector<frame::Frame> frames;
  frames.reserve(groups.size() + 1);
  for (const std::span<MaterialShare> group : groups) {
    frames.push_back(withoutCalls(frame, [&](uint32_t pipeline) {
      return std::ranges::count(group, pipeline, &MaterialShare::pipeline) > 0;
    }));
  }
  const auto endless = findEndlessLoops(device, frames, options);
  for (size_t i = 0; i < groups.size(); ++i) {
    if (endless[i]) frames[i] = frame;
  }
  frames.insert(frames.begin(), frame);

  TimedFrames timed(device, frames, options, kShareOfBudget);
  timed.sampleUntil([&](size_t index) {
    const Estimate ratio = timed.ratio(index, 0);
    return ratio.high - ratio.low <= kWantedShareWidth;
  });

  const auto rest = [](double ratio) { return std::clamp(1 - ratio, 0.0, 1.0); };
  for (size_t i = 0; i < groups.size(); ++i) {
    const Estimate ratio = timed.ratio(i + 1, 0);
    for (MaterialShare& material : groups[i]) {
      material.share = {rest(ratio.value), rest(ratio.high), rest(ratio.low)};
    }
  }
}

}  // namespace

/// Many are weighed in groups, and those of the dearest groups again, until each is alone.
Materials weighMaterials(device::Device& device, const frame::Frame& frame,
                         const Options& options) {
  Materials materials = materialsOf(frame);
  if (materials.size() < 2) return materials;
  options.progress("weighing the materials");
  for (;;) {
    const size_t groupSize = (materials.size() + kMostAtOnce - 1) / kMostAtOnce;
    std::vector<std::span<MaterialShare>> groups;
    for (size_t first = 0; first < materials.size(); first += groupSize) {
      groups.emplace_back(&materials[first], std::min(groupSize, materials.size() - first));
    }
    weighGroups(device, frame, groups, options);
    std::ranges::stable_sort(materials, std::greater(),
                             [](const MaterialShare& material) { return material.share.value; });
    if (groupSize == 1) return materials;
    materials.resize(std::max(kMostAtOnce, 3 * groupSize));
  }
}

frame::Frame withOnlyPipeline(frame::Frame frame, uint32_t pipeline) {
  return withoutCalls(std::move(frame), [&](uint32_t other) { return other != pipeline; });
}

}  // namespace matiz::study
