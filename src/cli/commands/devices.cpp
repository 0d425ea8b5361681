#include "cli/commands/commands.hpp"
#include "cli/task.hpp"
#include "report/profile_file.hpp"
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
    options.addPath("-o,--output", "FILE", "Save those as a profile, with the rest from --profile",
                    request.output);
    addProfileOption(options, request);
    addDeviceOptions(options, request);
  }

  void run(Task& task) const override {
    if (!calibrates_ && !task.request.output.empty()) {
      throw inputError("-o saves what --calibrate measures; give both");
    }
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
      if (!task.request.output.empty()) saveProfile(task, info, rates);
    }
  }

 private:
  static void saveProfile(Task& task, const device::DeviceInfo& info,
                          const study::Calibration& rates) {
    sim::DeviceProfile profile = task.request.profile;
    const std::string remark =
        fmt::format("these rates, with the wave, cache and tiles of '{}'", profile.name);
    profile.name = info.name;
    profile.rates = rates.fragment;
    profile.computeRates = rates.compute;
    const auto replaced = nlohmann::ordered_json::error_handler_t::replace;
    task.addFile(task.request.output, report::toJson(profile).dump(2, ' ', false, replaced) + "\n",
                 remark);
  }

  bool calibrates_ = false;
};

}  // namespace

std::shared_ptr<Command> devicesCommand() {
  return std::make_shared<DevicesCommand>();
}

}  // namespace matiz::cli
