#include "device/sim/sim_device.hpp"

#include <chrono>
#include <optional>

#include "device/portable.hpp"
#include "sim/simulate.hpp"

namespace matiz::device {
namespace {

uint64_t hostNanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class SimFrame final : public LoadedFrame {
 public:
  explicit SimFrame(const frame::Frame& frame) : simulator_(frame, {.counts = false}) {}

  void run() override { runTimed(); }

  std::vector<Timestamps> runTimed() {
    memory_.reset();
    std::vector<uint64_t> boundaries;
    memory_.emplace(simulator_.run([&] { boundaries.push_back(hostNanoseconds()); }).memory);
    std::vector<Timestamps> passes(boundaries.size() / 2);
    for (size_t i = 0; i < passes.size(); ++i)
      passes[i] = {boundaries[2 * i], boundaries[(2 * i) + 1]};
    return passes;
  }

  frame::Image read(frame::TextureId texture, uint32_t level) override {
    const frame::Texture& wanted = readable(simulator_.frame(), texture, level);
    return memory_ ? memory_->read(texture, level) : contentsOf(wanted, level);
  }

  frame::Bytes read(frame::BufferId buffer) override {
    const frame::Buffer& wanted = readable(simulator_.frame(), buffer);
    return memory_ ? memory_->read(buffer) : contentsOf(wanted);
  }

 private:
  sim::Simulator simulator_;
  std::optional<sim::Memory> memory_;  ///< As the last run left it.
};

class SimDevice final : public Device {
 public:
  explicit SimDevice(DeviceInfo info) : info_(std::move(info)) {}

  const DeviceInfo& info() const override { return info_; }

  std::vector<std::unique_ptr<LoadedFrame>> loadAll(std::span<const frame::Frame> frames) override {
    std::vector<std::unique_ptr<LoadedFrame>> loaded;
    loaded.reserve(frames.size());
    for (const frame::Frame& frame : frames) loaded.push_back(std::make_unique<SimFrame>(frame));
    return loaded;
  }

  TimedRun time(std::span<LoadedFrame* const> frames) override {
    TimedRun run;
    const uint64_t start = hostNanoseconds();
    for (LoadedFrame* frame : frames)
      run.frames.push_back(dynamic_cast<SimFrame&>(*frame).runTimed());
    run.wallMs = static_cast<double>(hostNanoseconds() - start) / 1e6;
    return run;
  }

 private:
  DeviceInfo info_;
};

}  // namespace

std::vector<Candidate> findSimulator(Search) {
  const DeviceInfo info{.name = "Matiz simulator",
                        .backend = Backend::Sim,
                        .api = "CPU",
                        .software = true,
                        .hasTimestamps = true,
                        .filtersFloat32 = true};
  return {{.info = info, .open = [info] { return std::make_unique<SimDevice>(info); }}};
}

}  // namespace matiz::device
