#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "device/device.hpp"
#include "device/webgpu/handles.hpp"

namespace matiz::device::webgpu {

/// An open WebGPU device and its queue. Any thread may use it.
class Context {
 public:
  Context(WGPUAdapter adapter, DeviceInfo info);

  const DeviceInfo& info() const { return info_; }
  const WGPULimits& limits() const { return limits_; }
  WGPUDevice device() const { return device_.get(); }
  WGPUQueue queue() const { return queue_.get(); }

  /// Throws a device Error if the device is lost, or refused a call of this thread's since the last
  /// check. wgpu-native aborts on a failed object, so each is checked before it is used.
  void check(std::string_view doing) const;

  Buffer createBuffer(std::string_view name, uint64_t size, WGPUBufferUsage usage) const;
  ShaderModule compile(std::string_view wgsl) const;

  /// The commands that `encode` gives, once they are known to be valid.
  CommandBuffer record(const std::function<void(WGPUCommandEncoder)>& encode) const;
  WGPUSubmissionIndex submit(const CommandBuffer& commands) const;
  /// Submits only the writes that are queued.
  WGPUSubmissionIndex flush() const;
  void waitFor(WGPUSubmissionIndex submission) const;
  void waitForAll() const;

  /// Has `fill` copy into a buffer of `size` bytes, waits, and shows the bytes to `use`.
  void download(uint64_t size, const std::function<void(WGPUCommandEncoder, WGPUBuffer)>& fill,
                const std::function<void(std::span<const std::byte>)>& use) const;

 private:
  void lose(std::string reason);

  DeviceInfo info_;
  WGPULimits limits_{};
  mutable std::mutex lossMutex_;
  std::optional<std::string> loss_;
  LogicalDevice device_;
  Queue queue_;
};

}  // namespace matiz::device::webgpu
