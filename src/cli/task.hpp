#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "cli/input.hpp"
#include "cli/outcome.hpp"
#include "cli/session.hpp"
#include "wgsl/writer.hpp"

namespace matiz::cli {

/// One job as a command sees it: its input and device, and its result as both text and JSON.
class Task {
 public:
  Task(const Session& session, const Job& job)
      : session(session), request(session.request), job(job), input(session, job) {}

  device::Device& device() const { return session.device(); }
  study::Options studyOptions() const { return session.studyOptions(); }
  void progress(std::string_view activity) const { session.progress(activity); }

  /// Begins the output with a study's result.
  void addResult(const std::string& resultText, nlohmann::ordered_json resultJson);
  /// The same for one that timed the device, with what a reader must know of those times.
  void addTimes(const std::string& resultText, nlohmann::ordered_json resultJson) {
    addTimes(device().info(), resultText, std::move(resultJson));
  }
  void addTimes(const device::DeviceInfo& timed, const std::string& resultText,
                nlohmann::ordered_json resultJson);
  /// Ends the output with what was assumed.
  void addAssumptions(const scene::Scene& scene);
  /// The same, after the device.
  void addCircumstances(const scene::Scene& scene);

  /// Refuses to write over an input.
  void addFile(const std::string& path, std::string bytes, std::string_view remark = {});
  void addShaderFiles(const std::string& name, wgsl::Output output);
  std::string inOutputFolder(const std::string& name) const;
  /// What `-o` names, which must be a pipe or a device, or have one of the `extensions`. In a
  /// folder it is a file of the job's, with the first of them.
  std::string outputFile(std::initializer_list<std::string_view> extensions) const;
  /// What output files are called: in a folder, after the job.
  std::string outputName(const std::string& alone) const {
    return job.isInFolder() ? job.name : alone;
  }

  const Session& session;
  const Request& request;
  const Job& job;
  Input input;

  std::string text;
  nlohmann::ordered_json json = nlohmann::ordered_json::object();
  Outcome outcome;
};

nlohmann::ordered_json assumedJson(const scene::Scene& scene);

/// Prints nothing and writes nothing. A failure is an Outcome too.
Outcome runJob(const Session& session, const Job& job);

}  // namespace matiz::cli
