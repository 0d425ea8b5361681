#include "cli/session.hpp"

#include "base/error.hpp"
#include "cli/command.hpp"

namespace matiz::cli {

device::DeviceRequest deviceRequest(const Request& request) {
  if (request.backend == "auto") return {{}, request.deviceName};
  using enum device::Backend;
  for (const device::Backend backend : {WebGpu, Gles, Sim}) {
    if (request.backend == name(backend)) return {backend, request.deviceName};
  }
  throw internalError("--backend let '{}' through", request.backend);
}

Session::Session(const Request& request, std::span<const Job> jobs, Progress progress)
    : request(request), jobs(jobs), progress(std::move(progress)) {
  if (request.command->info().runs != Command::Runs::Device) return;
  device_ = std::async(std::launch::async,
                       [&request] { return device::openDevice(deviceRequest(request)); });
}

sim::Options Session::simulatorOptions() const {
  sim::Options options{.profile = request.profile,
                       .stepLimit = request.stepLimit.value_or(sim::kDefaultStepLimit)};
  options.profile.waveLanes = request.waveLanes.value_or(request.profile.waveLanes);
  return options;
}

device::Device& Session::device() const {
  if (device_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    progress("opening the device");
  }
  return *device_.get();
}

}  // namespace matiz::cli
