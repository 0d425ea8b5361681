#include "cli/session.hpp"

#include "base/error.hpp"
#include "cli/command.hpp"

namespace matiz::cli {

device::DeviceRequest deviceRequest(const Request& request) {
  return {device::backendNamed(request.backend), request.deviceName};
}

Session::Session(const Request& request, std::span<const Job> jobs, Progress progress)
    : request(request), jobs(jobs), progress(std::move(progress)) {
  const Command::Runs runs = request.command->info().runs;
  if (runs == Command::Runs::Nothing || runs == Command::Runs::Simulator) return;
  device_ = std::async(std::launch::async,
                       [&request] { return device::openDevice(deviceRequest(request)); });
}

sim::Options Session::simulatorOptions() const {
  sim::Options options{.profile = request.profile,
                       .stepLimit = request.stepLimit.value_or(sim::kDefaultStepLimit)};
  options.profile.waveLanes = request.waveLanes.value_or(request.profile.waveLanes);
  return options;
}

bool Session::simulates() const {
  const Command::Runs runs = request.command->info().runs;
  if (runs != Command::Runs::DeviceOrSimulator) return runs == Command::Runs::Simulator;
  if (request.backend != "auto" || !request.deviceName.empty()) return request.backend == "sim";
  try {
    device();
    return false;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Device) throw;
    return true;
  }
}

device::Device& Session::device() const {
  if (device_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    progress("opening the device");
  }
  return *device_.get();
}

}  // namespace matiz::cli
