#pragma once

#include <functional>
#include <future>
#include <memory>
#include <span>
#include <string_view>

#include "cli/job.hpp"
#include "device/device.hpp"
#include "sim/simulate.hpp"
#include "study/options.hpp"

namespace matiz::cli {

/// What the jobs of one process share.
class Session {
 public:
  using Progress = std::function<void(std::string_view)>;

  /// Starts to open the device, if the command needs one, so that reading goes on meanwhile.
  Session(const Request& request, std::span<const Job> jobs, Progress progress);

  /// Whether the command does without a device: always, or because there is none.
  bool simulates() const;
  /// Waits until it is open.
  device::Device& device() const;
  study::Options studyOptions() const { return {request.loopLimit, progress, request.profile}; }
  sim::Options simulatorOptions() const;

  const Request& request;
  const std::span<const Job> jobs;
  const Progress progress;

 private:
  std::shared_future<std::unique_ptr<device::Device>> device_;
};

/// `auto` and `browser` leave the back end open.
device::DeviceRequest deviceRequest(const Request& request);

}  // namespace matiz::cli
