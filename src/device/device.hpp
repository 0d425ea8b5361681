#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frame/frame.hpp"
#include "frame/image.hpp"

namespace matiz::device {

enum class Backend : uint8_t { WebGpu, Gles, Sim };

/// As `--backend` and JSON spell it.
std::string_view name(Backend backend);
std::optional<Backend> backendNamed(std::string_view name);

struct DeviceInfo {
  std::string name;
  Backend backend = Backend::WebGpu;
  std::string api;  ///< What the back end runs on, such as "Vulkan".
  std::string driver;
  bool software = false;
  bool hasTimestamps = false;
  bool filtersFloat32 = false;
};

/// A Frame with its resources uploaded and all its pipelines built. It must not outlive its Device.
class LoadedFrame {
 public:
  virtual ~LoadedFrame() = default;

  /// Runs every step from the frame's initial contents, and waits for the end.
  virtual void run() = 0;
  virtual frame::Image read(frame::TextureId texture, uint32_t level) = 0;
  virtual frame::Bytes read(frame::BufferId buffer) = 0;

  /// Runs it too, and gives the device's own count of fragment shader invocations if it has one.
  virtual std::optional<uint64_t> countFragments() { return std::nullopt; }
};

/// The device's clock at both ends of a pass, in nanoseconds, as the driver gave it.
struct Timestamps {
  uint64_t begin = 0;
  uint64_t end = 0;
};

struct TimedRun {
  /// For each frame, one pair for each render or compute pass. All zero without timestamps.
  std::vector<std::vector<Timestamps>> frames;
  /// On the host's clock, from the first submission to the end of the last.
  double wallMs = 0;
};

/// Runs Frames and knows nothing of experiments. It does not guard against endless loops:
/// study/guard.hpp does. A failure is a device Error.
class Device {
 public:
  virtual ~Device() = default;

  virtual const DeviceInfo& info() const = 0;

  /// Builds the frames' pipelines side by side. Equal pipelines, and contents that no step writes,
  /// are shared with frames loaded earlier.
  virtual std::vector<std::unique_ptr<LoadedFrame>> loadAll(
      std::span<const frame::Frame> frames) = 0;
  std::unique_ptr<LoadedFrame> load(const frame::Frame& frame) {
    return std::move(loadAll({&frame, 1}).front());
  }

  /// Runs the frames back to back, each from its initial contents and none overlapping another.
  /// A frame may be listed many times.
  virtual TimedRun time(std::span<LoadedFrame* const> frames) = 0;
};

struct DeviceRequest {
  std::optional<Backend> backend;
  std::string name;  ///< Part of the device's name, in any case.
};

/// Best first: real GPUs before software drivers, and then WebGPU before GLES. The simulator is
/// listed, and opened, only where it is asked for.
std::vector<DeviceInfo> listDevices(std::optional<Backend> backend = {});

/// Opens the best device that fits. Where there is none, the Error says what to install or try.
std::unique_ptr<Device> openDevice(const DeviceRequest& request = {});

}  // namespace matiz::device
