#include "cli/browser_diagnosis.hpp"

#include "capture/measure.hpp"
#include "cli/browser_options.hpp"
#include "report/page/page.hpp"
#include "report/study_json.hpp"
#include "report/terminal.hpp"
#include "study/guard.hpp"

namespace matiz::cli {
namespace {

using PageJson = nlohmann::json;

/// The enumerator, up to `last`, whose name is `text`.
template <class Enum>
std::optional<Enum> named(const PageJson& text, Enum last) {
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    if (text == name(static_cast<Enum>(i))) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

study::Verdict verdictIn(const PageJson& json) {
  return named(json.at("verdict"), study::Verdict::Inconclusive).value();
}

std::optional<study::Cause> causeIn(const PageJson& json) {
  return named(json.at("cause"), study::Cause::Overhead);
}

study::PassDiagnosis readPass(const PageJson& json) {
  const auto estimate = [](const PageJson& value, const PageJson& interval) {
    return study::Estimate{value, interval.at(0), interval.at(1)};
  };
  const PageJson& timing = json.at("timing");
  study::PassDiagnosis pass{
      .time = {json.at("name"), estimate(json.at("time_ms"), json.at("interval_ms"))},
      .verdict = verdictIn(json),
      .cause = causeIn(json),
      .reason = json.at("reason"),
      .timing = {timing.at("clock") == "host", timing.at("rounds"), timing.at("dropped")}};
  for (const variant::ExperimentInfo& info : variant::allExperiments()) {
    const auto found = json.at("experiments").find(info.key);
    if (found == json.at("experiments").end()) continue;
    pass.experiments.push_back({info.experiment, {}, found->value("reason", "")});
    if (found->at("ratio").is_null()) continue;
    pass.experiments.back().ratio = estimate(found->at("ratio"), found->at("interval"));
  }
  for (const PageJson& guess : json.at("other_guesses")) {
    pass.guesses.push_back({guess.at("with"), verdictIn(guess), causeIn(guess)});
  }
  for (const PageJson& input : json.at("supply")) {
    pass.inputsToSupply.push_back({.name = input.at("name"), .option = input.at("option")});
  }
  return pass;
}

/// Null where only the browser has a GPU to offer.
device::Device* deviceIfAny(const Task& task) {
  try {
    return &task.device();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Device) throw;
    return nullptr;
  }
}

}  // namespace

void diagnoseInBrowser(Task& task, const scene::Scene& scene, capture::BrowserOptions options) {
  device::Device* guard = deviceIfAny(task);
  if (guard != nullptr) study::requireLoopsEnd(*guard, scene.frame, task.studyOptions());
  std::string page =
      report::page::measuringPage(scene, {.device = guard, .study = task.studyOptions()});
  options.timeoutSeconds = task.request.timeoutSeconds;
  const PageJson result = PageJson::parse(
      capture::measureInBrowser(std::move(page), reportingTo(task.session, std::move(options))));

  study::Diagnosis diagnosis;
  double totalMs = 0;
  for (const PageJson& pass : result.at("passes")) {
    totalMs += diagnosis.passes.emplace_back(readPass(pass)).time.ms.value;
  }
  diagnosis.pace = study::judgePace(scene.pace, totalMs);

  const report::TextStyle& style = task.request.style;
  const device::DeviceInfo info{.name = result.at("device").at("name"),
                                .api = result.at("device").at("backend"),
                                .software = result.at("device").at("software")};
  task.addTimes(info, report::text(diagnosis, style), report::toJson(diagnosis));
  task.text +=
      fmt::format("\n{} {}, browser on {}\n", paint("Device:", report::Emphasis::Strong, style),
                  report::printable(info.name), info.api);
  task.json["device"] = {
      {"name", info.name}, {"backend", "browser"}, {"software", info.software}, {"api", info.api}};
}

}  // namespace matiz::cli
