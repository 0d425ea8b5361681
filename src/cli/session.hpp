#pragma once

#include <functional>
#include <future>
#include <memory>
#include <span>
#include <string_view>

#include "cli/outcome.hpp"
#include "device/device.hpp"

namespace matiz::cli {

/// What the jobs of one process share.
class Session {
 public:
  using Progress = std::function<void(std::string_view)>;

  /// Starts to open the device, if the command needs one, so that reading goes on meanwhile.
  Session(const Request& request, std::span<const Job> jobs, Progress progress);

  /// Waits until it is open.
  device::Device& device() const;

  const Request& request;
  const std::span<const Job> jobs;
  const Progress progress;

 private:
  std::shared_future<std::unique_ptr<device::Device>> device_;
};

/// Prints nothing and writes nothing. A failure is an Outcome too.
Outcome runJob(const Session& session, const Job& job);

}  // namespace matiz::cli
