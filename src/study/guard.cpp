#include "study/guard.hpp"

#include <algorithm>

#include "analysis/loop_bounds.hpp"
#include "base/error.hpp"
#include "frame/passes.hpp"
#include "variant/loop_probe.hpp"
#include "variant/shader_uses.hpp"

namespace matiz::study {
namespace {

using variant::LoopProbe;

constexpr uint32_t kHardwareLimit = 250'000;
/// llvmpipe itself cuts loops at 65,535 rounds, without a word.
constexpr uint32_t kSoftwareLimit = 60'000;
/// A probe of every pixel starts with a limit that even an endless shader gets through quickly.
constexpr uint32_t kFirstLimit = 2048;
constexpr uint32_t kLimitGrowth = 8;

/// A stage of a pass whose loops the text does not bound.
struct Doubt {
  size_t frame;
  size_t step;
  ir::Stage stage;
};

struct Stop {
  std::optional<Location> loop;
  frame::Rect pixel;
};

std::vector<Doubt> doubtsAbout(std::span<const frame::Frame> frames, uint32_t limit) {
  const auto ends = [&](const frame::Shader* shader) {
    return analysis::provablyEnds(*shader->module, shader->entry().function, limit);
  };
  std::vector<Doubt> doubts;
  for (size_t index = 0; index < frames.size(); ++index) {
    for (const size_t step : frame::passSteps(frames[index])) {
      for (const ir::Stage stage : {ir::Stage::Vertex, ir::Stage::Fragment, ir::Stage::Compute}) {
        if (!std::ranges::all_of(variant::shadersOf(frames[index], step, stage), ends)) {
          doubts.push_back({index, step, stage});
        }
      }
    }
  }
  return doubts;
}

std::optional<Stop> firstStop(device::LoadedFrame& loaded, const LoopProbe& probe) {
  loaded.run();
  const frame::Image flags =
      probe.flag ? frame::Image{ir::TextureFormat::R32Uint, {}, loaded.read(probe.flag)}
                 : loaded.read(probe.frame.output, 0);
  const auto set = std::ranges::find_if(flags.bytes, [](std::byte b) { return b != std::byte{}; });
  if (set == flags.bytes.end()) return std::nullopt;
  const auto pixel = static_cast<uint32_t>((set - flags.bytes.begin()) / info(flags.format).bytes);
  const uint32_t x = pixel % flags.size.width;
  const uint32_t y = pixel / flags.size.width;
  return Stop{probe.loops.at(static_cast<size_t>(flags.at(x, y)[0]) - 1), {x, y, 1, 1}};
}

/// Leaves of the probe's pass only the given pixel, or each dispatch's first workgroup.
void narrowTo(frame::Rect pixel, LoopProbe& probe) {
  if (auto* render = std::get_if<frame::RenderPass>(&probe.frame.steps.back())) {
    for (frame::Draw& draw : render->draws) draw.scissor = pixel;
    return;
  }
  for (frame::Dispatch& dispatch :
       std::get<frame::ComputePass>(probe.frame.steps.back()).dispatches) {
    dispatch.workgroups = {1, 1, 1};
  }
}

/// After `stop` at the first limit: tries one pixel or workgroup at the full limit, and only if
/// that ends gives all of them a higher one. An endless loop thus rarely runs long over the whole
/// pass.
std::optional<Stop> escalate(device::Device& device, const frame::Frame& frame, const Doubt& doubt,
                             std::optional<Stop> stop, uint32_t limit, const Options& options) {
  const auto probeAt = [&](uint32_t rounds, std::optional<frame::Rect> pixel) {
    options.progress("checking that the loops end");
    LoopProbe probe = variant::makeLoopProbe(frame, doubt.step, doubt.stage, rounds);
    if (pixel) narrowTo(*pixel, probe);
    return firstStop(*device.load(probe.frame), probe);
  };
  for (uint64_t rounds = kFirstLimit; stop && rounds < limit;) {
    if (doubt.stage != ir::Stage::Vertex) {
      if (std::optional<Stop> confirmed = probeAt(limit, stop->pixel)) return confirmed;
    }
    rounds = std::min<uint64_t>(rounds * kLimitGrowth, limit);
    stop = probeAt(static_cast<uint32_t>(rounds), std::nullopt);
  }
  return stop;
}

}  // namespace

std::vector<std::optional<EndlessLoop>> findEndlessLoops(device::Device& device,
                                                         std::span<const frame::Frame> frames,
                                                         const Options& options) {
  // The simulator has a limit of its own, and stops with an error at the loop that passes it.
  if (device.info().backend == device::Backend::Sim) {
    return std::vector<std::optional<EndlessLoop>>(frames.size());
  }
  const uint32_t limit =
      options.loopLimit.value_or(device.info().software ? kSoftwareLimit : kHardwareLimit);
  const std::vector<Doubt> doubts = doubtsAbout(frames, limit);
  std::vector<LoopProbe> probes;
  std::vector<frame::Frame> probeFrames;
  for (const Doubt& doubt : doubts) {
    probes.push_back(variant::makeLoopProbe(frames[doubt.frame], doubt.step, doubt.stage,
                                            std::min(limit, kFirstLimit)));
    probeFrames.push_back(probes.back().frame);
  }
  auto loaded = device.loadAll(probeFrames);

  std::vector<std::optional<EndlessLoop>> found(frames.size());
  for (size_t i = 0; i < doubts.size(); ++i) {
    const Doubt& doubt = doubts[i];
    // A later probe would run the endless stage unbounded.
    if (found[doubt.frame]) continue;
    options.progress("checking that the loops end");
    const std::optional<Stop> stop = escalate(device, frames[doubt.frame], doubt,
                                              firstStop(*loaded[i], probes[i]), limit, options);
    if (stop) found[doubt.frame] = {stop->loop, limit};
  }
  return found;
}

std::optional<EndlessLoop> findEndlessLoop(device::Device& device, const frame::Frame& frame,
                                           const Options& options) {
  return findEndlessLoops(device, {&frame, 1}, options).front();
}

void requireLoopsEnd(device::Device& device, const frame::Frame& frame, const Options& options) {
  const std::optional<EndlessLoop> loop = findEndlessLoop(device, frame, options);
  if (!loop) return;
  throw Error(
      Error::Kind::Input,
      fmt::format("this loop did not end within {} rounds, so the shader was not run", loop->limit),
      loop->location,
      {{"if it depends on an input, give that with --set, --texture or --buffer; if it "
        "is only long, raise --loop-limit"}});
}

}  // namespace matiz::study
