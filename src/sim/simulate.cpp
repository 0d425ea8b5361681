#include "sim/simulate.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>
#include <variant>

#include "base/error.hpp"
#include "frame/passes.hpp"
#include "frame/validate.hpp"
#include "sim/pipeline/pass.hpp"
#include "sim/raster/attachment.hpp"

namespace matiz::sim {
namespace {

void requireRunnable(const frame::Frame& frame, const DeviceProfile& profile) {
  frame::validate(frame);
  if (!std::has_single_bit(profile.waveLanes) || profile.waveLanes < 4 || profile.waveLanes > 128) {
    throw inputError("a wave has 4, 8, 16, 32, 64 or 128 lanes, not {}", profile.waveLanes);
  }
  if (profile.vertexCacheSize > kMostLanes) {
    throw inputError("a vertex cache holds at most {} vertices, not {}", kMostLanes,
                     profile.vertexCacheSize);
  }
}

void transfer(const Memory& memory, const frame::BufferWrite& write) {
  std::ranges::copy(*write.bytes, memory.buffer(write.buffer).subspan(write.offset).begin());
}

void transfer(const Memory& memory, const frame::BufferCopy& copy) {
  const uint64_t size = frame::sizeOf(memory.frame(), copy.from);
  std::ranges::copy(memory.buffer(copy.from.buffer).subspan(copy.from.offset, size),
                    memory.buffer(copy.to).subspan(copy.toOffset).begin());
}

void transfer(const Memory& memory, const frame::TextureCopy& copy) {
  for (uint32_t z = 0; z < copy.size.depth; ++z) {
    const auto layerOf = [&](const frame::TexelPosition& at) {
      return Attachment::of(
          memory, {.texture = at.texture, .firstLevel = at.level, .firstLayer = at.origin[2] + z});
    };
    const Attachment from = layerOf(copy.from);
    const Attachment to = layerOf(copy.to);
    for (uint32_t y = 0; y < copy.size.height; ++y) {
      std::memmove(to.at(copy.to.origin[0], copy.to.origin[1] + y),
                   from.at(copy.from.origin[0], copy.from.origin[1] + y),
                   copy.size.width * from.pixelBytes());
    }
  }
}

}  // namespace

Simulator::Simulator(frame::Frame frame, Options options)
    : frame_(std::move(frame)), options_(std::move(options)) {
  requireRunnable(frame_, options_.profile);
  programs_ = std::make_shared<const Programs>(frame_, options_.counts);
}

Simulation Simulator::run(const std::function<void()>& atPassBoundary) const {
  Simulation simulation{.memory = Memory(frame_)};
  Team team(options_);
  const Gpu gpu{options_, *programs_, simulation.memory, team};
  for (size_t index = 0; index < frame_.steps.size(); ++index) {
    gpu.memory.prepare(frame_.steps[index]);
    const auto runStep = [&](const auto& step) {
      if constexpr (requires { transfer(gpu.memory, step); }) {
        transfer(gpu.memory, step);
      } else {
        PassCounts counts{.name = frame::passName(frame_, index), .step = index};
        if (atPassBoundary) atPassBoundary();
        runPass(gpu, step, counts);
        if (atPassBoundary) atPassBoundary();
        simulation.counts.passes.push_back(std::move(counts));
      }
    };
    std::visit(runStep, frame_.steps[index]);
  }
  return simulation;
}

Simulation simulate(const frame::Frame& frame, const Options& options) {
  return Simulator(frame, options).run();
}

}  // namespace matiz::sim
