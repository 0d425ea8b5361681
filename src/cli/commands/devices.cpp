#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "report/study_json.hpp"

namespace matiz::cli {
namespace {

class DevicesCommand : public Command {
 public:
  Info info() const override {
    return {"devices", "List the devices, best first", "--calibrate", Runs::Nothing};
  }

  void addOptions(OptionList& options, Request& request) override {
    options.addFlag("--calibrate", "Measure FLOP/s and bytes/s of the first", calibrates_);
    addDeviceOptions(options, request);
  }

  void run(Task& task) const override {
    task.progress("looking for devices");
    const device::DeviceRequest wanted = deviceRequest(task.request);
    std::vector<device::DeviceInfo> devices = device::listDevices(wanted.backend);
    // Opening one picks it by name, or says what to install.
    if (devices.empty() || !wanted.name.empty()) devices = {device::openDevice(wanted)->info()};
    for (const device::DeviceInfo& info : devices) {
      task.json["devices"].push_back(report::toJson(info));
      task.text += fmt::format("{}\n  {} on {}, {}{}{}\n", info.name, name(info.backend), info.api,
                               info.driver, info.software ? ", a software driver" : "",
                               info.hasTimestamps ? "" : ", no timestamps");
      if (!calibrates_ || &info != &devices.front()) continue;
      const study::Calibration rates =
          study::calibrate(*device::openDevice(wanted), task.studyOptions());
      task.json["devices"].back()["calibration"] = report::toJson(rates);
      task.text += report::text(rates);
    }
  }

 private:
  bool calibrates_ = false;
};

}  // namespace

std::shared_ptr<Command> devicesCommand() {
  return std::make_shared<DevicesCommand>();
}

}  // namespace matiz::cli
