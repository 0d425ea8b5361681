#include "report/study_json.hpp"

#include <nlohmann/json.hpp>

#include "report/advice.hpp"
#include "report/count_report.hpp"
#include "report/pace_report.hpp"

namespace matiz::report {
namespace {

using Json = nlohmann::ordered_json;

Json intervalOf(const study::Estimate& estimate) {
  return {estimate.low, estimate.high};
}

Json causeOf(std::optional<study::Cause> cause) {
  return cause ? Json(name(*cause)) : Json();
}

Json toJson(const study::PassTime& pass) {
  return {{"name", pass.name}, {"time_ms", pass.ms.value}, {"interval_ms", intervalOf(pass.ms)}};
}

Json toJson(const study::TimingNotes& timing) {
  return {{"clock", timing.usedWallClock ? "host" : "device"},
          {"rounds", timing.rounds},
          {"dropped", timing.dropped}};
}

Json toJson(const study::ExperimentResult& result) {
  if (!result.ratio) return {{"ratio", nullptr}, {"reason", result.reason}};
  return {{"ratio", result.ratio->value}, {"interval", intervalOf(*result.ratio)}};
}

Json toJson(const study::PassDiagnosis& pass) {
  Json json = toJson(pass.time);
  json["verdict"] = name(pass.verdict);
  json["cause"] = causeOf(pass.cause);
  json["reason"] = pass.reason;
  for (const study::ExperimentResult& result : pass.experiments) {
    json["experiments"][std::string(info(result.experiment).key)] = toJson(result);
  }
  for (const char* list : {"materials", "other_guesses", "supply", "suspects"}) {
    json[list] = Json::array();
  }
  for (const study::MaterialShare& material : pass.materials) {
    json["materials"].push_back({{"name", material.name},
                                 {"calls", material.calls},
                                 {"share", material.share.value},
                                 {"interval", intervalOf(material.share)},
                                 {"time_ms", material.share.value * pass.time.ms.value}});
  }
  for (const study::GuessResult& guess : pass.guesses) {
    json["other_guesses"].push_back({{"with", guess.description},
                                     {"verdict", name(guess.verdict)},
                                     {"cause", causeOf(guess.cause)}});
  }
  for (const scene::Assumption& input : pass.inputsToSupply) {
    json["supply"].push_back({{"name", input.name}, {"option", input.option}});
  }
  for (const auto& [location, share] : pass.suspects) {
    json["suspects"].push_back(
        {{"file", location.file}, {"line", location.line}, {"share", share}});
  }
  json["hypothesis"] = pass.hypothesis ? report::toJson(*pass.hypothesis) : Json();
  if (pass.hypothesis) {
    const std::optional<bool> agrees = pass.hypothesis->agreesWith(pass.verdict);
    json["hypothesis"]["agrees"] = agrees ? Json(*agrees) : Json();
  }
  json["advice"] = advise(pass);
  json["timing"] = toJson(pass.timing);
  return json;
}

}  // namespace

Json toJson(const study::Profile& profile) {
  Json passes = Json::array();
  for (const study::PassTime& pass : profile.passes) passes.push_back(toJson(pass));
  return {{"passes", std::move(passes)},
          {"frame_ms", profile.frameMs.value},
          {"passes_overlap", profile.passesOverlap},
          {"timing", toJson(profile.timing)}};
}

Json toJson(const study::Diagnosis& diagnosis) {
  Json passes = Json::array();
  for (const study::PassDiagnosis& pass : diagnosis.passes) passes.push_back(toJson(pass));
  Json json = Json::object();
  if (diagnosis.pace) json["pace"] = report::toJson(*diagnosis.pace);
  json["passes"] = std::move(passes);
  return json;
}

Json toJson(std::span<const study::ViewTime> views) {
  Json list = Json::array();
  for (const auto& [name, ms] : views) list.push_back(toJson(study::PassTime{name, ms}));
  return list;
}

Json toJson(const study::Calibration& calibration) {
  const auto rates = [](const sim::Rates& rate) -> Json {
    return {{"flops_per_second", rate.flopsPerSecond},
            {"bytes_per_second", rate.bytesPerSecond},
            {"balance", rate.balance()}};
  };
  return {{"compute", calibration.compute ? rates(*calibration.compute) : Json()},
          {"fragment", rates(calibration.fragment)}};
}

Json toJson(const device::DeviceInfo& device) {
  return {{"name", device.name},         {"backend", name(device.backend)},
          {"software", device.software}, {"api", device.api},
          {"driver", device.driver},     {"timestamps", device.hasTimestamps}};
}

}  // namespace matiz::report
