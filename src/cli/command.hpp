#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "cli/job.hpp"
#include "cli/options.hpp"
#include "cli/outcome.hpp"
#include "cli/request.hpp"

namespace matiz::cli {

class Task;

/// One of the program's commands. It holds the options that only it has.
class Command {
 public:
  enum class Runs : uint8_t { Nothing, Simulator, Device, DeviceOrSimulator };

  struct Info {
    std::string_view name;
    std::string_view help;
    std::string_view example;  ///< Its arguments.
    /// Where it runs shaders. A device is opened while the input is read.
    Runs runs = Runs::Device;
  };

  virtual ~Command() = default;

  virtual Info info() const = 0;
  virtual void addOptions(OptionList& options, Request& request) = 0;
  virtual std::vector<Job> plan(const Request& request) const { return planJobs(request); }
  /// Does one job, in the child process.
  virtual void run(Task& task) const = 0;
  /// What is left to do after all jobs, in the parent. Their outcomes keep their exit code,
  /// standard error and memo.
  virtual Outcome finish(const Request& /*request*/, std::span<const Job> /*jobs*/,
                         std::span<const Outcome> /*outcomes*/) const {
    return {};
  }
};

/// In the order of `--help`.
std::vector<std::shared_ptr<Command>> allCommands();

/// The command's own, and those that every command has.
OptionList optionsOf(Command& command, Request& request);

}  // namespace matiz::cli
