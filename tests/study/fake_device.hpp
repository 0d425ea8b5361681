#pragma once

#include <functional>

#include "device/device.hpp"

namespace matiz::study {

/// A device that runs nothing, and whose clocks say what a test wants.
class FakeDevice : public device::Device {
 public:
  struct Loaded : device::LoadedFrame {
    explicit Loaded(frame::Frame loaded) : frame(std::move(loaded)) {}
    void run() override {}
    frame::Image read(frame::TextureId texture, uint32_t /*level*/) override {
      return frame::Image::blank(frame.textures[texture].format, frame.textures[texture].size);
    }
    frame::Bytes read(frame::BufferId /*buffer*/) override { return {}; }

    frame::Frame frame;
  };

  const device::DeviceInfo& info() const override { return description; }

  std::vector<std::unique_ptr<device::LoadedFrame>> loadAll(
      std::span<const frame::Frame> frames) override {
    std::vector<std::unique_ptr<device::LoadedFrame>> loaded;
    for (const frame::Frame& frame : frames) loaded.push_back(std::make_unique<Loaded>(frame));
    return loaded;
  }

  device::TimedRun time(std::span<device::LoadedFrame* const> frames) override {
    device::TimedRun timed;
    for (device::LoadedFrame* loaded : frames) {
      const double ms = trueMs(static_cast<Loaded*>(loaded)->frame);
      timed.frames.push_back(timestamps(static_cast<uint64_t>(ms * 1e6)));
      timed.wallMs += ms;
      ++runs;
    }
    return timed;
  }

  static constexpr uint64_t kStart = 1000;

  device::DeviceInfo description{.name = "fake", .hasTimestamps = true};
  std::function<double(const frame::Frame&)> trueMs = [](const frame::Frame&) { return 5.0; };
  /// One that is right, and that differs by a nanosecond between runs as a fine clock does.
  std::function<std::vector<device::Timestamps>(uint64_t ns)> timestamps = [this](uint64_t ns) {
    return std::vector<device::Timestamps>{{kStart, kStart + ns + (runs % 2)}};
  };
  size_t runs = 0;
};

}  // namespace matiz::study
