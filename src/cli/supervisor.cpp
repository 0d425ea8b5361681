#include "cli/supervisor.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/error.hpp"
#include "cli/child_process.hpp"
#include "cli/command.hpp"
#include "cli/task.hpp"
#include "cli/terminal.hpp"

namespace matiz::cli {
namespace {

// A message of one part is progress. An Outcome has these four, then each file's path and bytes.
enum Part : uint8_t { kExitCode, kOutput, kError, kMemo, kFirstFile };

Message pack(Outcome outcome) {
  Message message{std::to_string(outcome.exitCode), std::move(outcome.standardOutput),
                  std::move(outcome.standardError), std::move(outcome.memo)};
  for (OutputFile& file : outcome.files) {
    message.push_back(std::move(file.path));
    message.push_back(std::move(file.bytes));
  }
  return message;
}

Outcome unpack(Message message) {
  Outcome outcome{static_cast<ExitCode>(std::stoi(message[kExitCode])),
                  std::move(message[kOutput]),
                  std::move(message[kError]),
                  {},
                  std::move(message[kMemo])};
  for (size_t i = kFirstFile; i < message.size(); i += 2) {
    outcome.files.push_back({std::move(message[i]), std::move(message[i + 1])});
  }
  return outcome;
}

void work(const Request& request, std::span<const Job> jobs, size_t first,
          const ChildProcess::Send& send) {
  const Session session(request, jobs,
                        [&](std::string_view activity) { send({std::string(activity)}); });
  for (const Job& job : jobs.subspan(first)) send(pack(runJob(session, job)));
}

Error explain(const Request& request, const ChildFailure& failure, const std::string& activity) {
  const Command::Info command = request.command->info();
  const std::string what = fmt::format("{} (last step: {})", failure.what(), activity);
  if (failure.lacksMemory) return deviceError("'matiz {}' {}", command.name, what);
  if (command.name == "compile") return internalError("the compiler {}", what);
  if (command.runs == Command::Runs::Simulator) {
    return {Error::Kind::Device,
            "the simulator " + what,
            {},
            {{"try a smaller --size or a longer --timeout"}}};
  }
  return {Error::Kind::Device,
          "the process that drives the device " + what,
          {},
          {{"try a smaller --size, a longer --timeout, another --device of those that "
            "'matiz devices' lists, or a newer driver"}}};
}

/// A pipe may wait for its reader for ever. So pipes and devices go first, while Ctrl-C still works
/// and would leave nothing behind.
void writeOutputs(std::vector<OutputFile>& files) {
  const auto plain = std::ranges::stable_partition(files, [](const OutputFile& file) {
    std::error_code ignored;
    return std::filesystem::is_other(file.path, ignored);
  });
  writeFiles({files.begin(), plain.begin()});
  runUninterrupted([&] { writeFiles({plain.begin(), plain.end()}); });
}

/// Shows the child's progress until its next outcome.
Outcome await(ChildProcess& child, const Request& request, const std::string& label) {
  std::string activity = "starting";
  try {
    for (;;) {
      Message message = child.receive(request.timeoutSeconds);
      if (message.size() > 1) return unpack(std::move(message));
      activity = message[0];
      showProgress(label + activity);
    }
  } catch (const ChildFailure& failure) {
    throw explain(request, failure, activity);
  }
}

ExitCode finish(const Request& request, std::span<const Job> jobs,
                std::span<const Outcome> outcomes) {
  Outcome end;
  try {
    end = request.command->finish(request, jobs, outcomes);
    writeOutputs(end.files);
  } catch (const std::exception& exception) {
    // The jobs have printed all the JSON that there is to be.
    end = failure({}, exception, false);
  }
  print(end);
  return end.exitCode;
}

}  // namespace

ExitCode runJobs(const Request& request, std::span<const Job> jobs) {
  ExitCode worst = kDone;
  std::vector<Outcome> outcomes;
  std::optional<ChildProcess> child;
  for (size_t i = 0; i < jobs.size(); ++i) {
    const Job& job = jobs[i];
    const std::string label =
        job.isInFolder() ? fmt::format("[{}/{}] {}: ", i + 1, jobs.size(), job.name) : "";
    Outcome outcome;
    try {
      if (!child) child.emplace([&](const auto& send) { work(request, jobs, i, send); });
      outcome = await(*child, request, label);
      writeOutputs(outcome.files);
    } catch (const std::exception& exception) {
      outcome = failure(job, exception, request.json);
    }
    showProgress("");
    print(outcome);
    if (outcome.exitCode == kFailed) child.reset();
    worst = std::max(worst, outcome.exitCode);
    outcomes.push_back({.exitCode = outcome.exitCode,
                        .standardError = std::move(outcome.standardError),
                        .memo = std::move(outcome.memo)});
  }
  return std::max(worst, finish(request, jobs, outcomes));
}

}  // namespace matiz::cli
