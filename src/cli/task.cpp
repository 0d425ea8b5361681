#include "cli/task.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/words.hpp"
#include "cli/command.hpp"
#include "report/driver_warning.hpp"
#include "report/layout_json.hpp"
#include "report/study_json.hpp"

namespace matiz::cli {

void Task::addResult(const std::string& resultText, nlohmann::ordered_json resultJson) {
  if (job.isInFolder()) text += fmt::format("==> {}\n", job.input());
  text += resultText;
  json = std::move(resultJson);
}

void Task::addTimes(const device::DeviceInfo& timed, const std::string& resultText,
                    nlohmann::ordered_json resultJson) {
  if (request.json) outcome.standardError = report::softwareWarning(timed, {});
  addResult(report::softwareWarning(timed, request.style) +
                report::text(input.views(), request.style) + resultText,
            std::move(resultJson));
  if (!input.views().empty()) json["views"] = report::toJson(input.views());
}

void Task::addAssumptions(const scene::Scene& scene) {
  text += report::text(scene.assumed, request.style);
  if (job.isInFolder()) text += '\n';
  json["assumed"] = assumedJson(scene);
}

void Task::addCircumstances(const scene::Scene& scene) {
  outcome.standardError += report::driverWarning(device().info(), scene.frame);
  text += report::text(device().info(), request.style);
  json["device"] = report::toJson(device().info());
  addAssumptions(scene);
}

void Task::addFile(const std::string& path, std::string bytes, std::string_view remark) {
  if (input.includes(path)) {
    throw inputError("'{}' is an input; choose another place to write", path);
  }
  outcome.files.push_back({path, std::move(bytes)});
  json["files"].push_back(path);
  text += fmt::format("Wrote {}{}{}\n", path, remark.empty() ? "" : ": ", remark);
}

void Task::addShaderFiles(const std::string& name, wgsl::Output output) {
  addFile(inOutputFolder(name + ".wgsl"), std::move(output.text));
  addFile(inOutputFolder(name + ".layout.json"), report::layoutJson(output.reflection));
}

std::string Task::inOutputFolder(const std::string& name) const {
  return (std::filesystem::path(request.output) / name).string();
}

std::string Task::outputFile(std::initializer_list<std::string_view> extensions) const {
  if (job.isInFolder()) return inOutputFolder(job.name + std::string(*extensions.begin()));
  const std::filesystem::path path = request.output;
  std::error_code ignored;
  if (std::ranges::count(extensions, lowerCase(path.extension().string())) == 0 &&
      !std::filesystem::is_other(path, ignored)) {
    throw inputError("-o: '{}' must end in {}", request.output, fmt::join(extensions, " or "));
  }
  return request.output;
}

nlohmann::ordered_json assumedJson(const scene::Scene& scene) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const auto& [name, value, option] : scene.assumed) {
    list.push_back({{"name", name}, {"value", value}, {"option", option}});
  }
  return list;
}

Outcome runJob(const Session& session, const Job& job) {
  try {
    Task task(session, job);
    session.request.command->run(task);
    task.outcome.standardOutput = session.request.json ? jsonLine(job, task.json) : task.text;
    return std::move(task.outcome);
  } catch (const std::exception& exception) {
    return failure(job, exception, session.request.json);
  }
}

}  // namespace matiz::cli
