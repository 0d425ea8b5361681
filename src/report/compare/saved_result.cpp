#include "report/compare/saved_result.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/json/json_lines.hpp"
#include "base/json/json_value.hpp"
#include "report/terminal.hpp"

namespace matiz::report::compare {
namespace {

using Unit = Figure::Unit;

constexpr uint32_t kSchema = 1;
constexpr std::string_view kWhatIsTaken =
    "compare takes the --json of profile, diagnose, count or msaa";

double amountOf(const JsonValue& json) {
  const double value = json.number();
  if (value < 0) throw json.error("must be 0 or more");
  return value;
}

void addFigure(SavedPass& pass, std::string key, Unit unit, const JsonValue& value,
               const JsonValue& interval = {nullptr, ""}) {
  if (!value) return;
  Figure& figure = pass.figures.emplace_back(Figure{std::move(key), unit, amountOf(value)});
  if (!interval) return;
  const auto [low, high] = interval.numbers<2>({});
  if (low > high) throw interval.error("must be [low, high]");
  figure.interval = {std::max(low, 0.0), high};
}

void readTimes(const JsonValue& json, SavedPass& pass) {
  if (!json["time_ms"]) throw json["time_ms"].error("is missing");
  addFigure(pass, "time_ms", Unit::Milliseconds, json["time_ms"], json["interval_ms"]);
  pass.verdict = json["verdict"].text("");
  pass.cause = json["cause"].text("");
  std::vector<std::string> names{"half_resolution", "no_arithmetic", "fewer_texels",
                                 "narrower_texels"};
  for (const std::string& name : json["experiments"].keys()) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  for (const std::string& name : names) {
    const JsonValue experiment = json["experiments"][name];
    addFigure(pass, name, Unit::Ratio, experiment["ratio"], experiment["interval"]);
  }
}

void readCounts(const JsonValue& json, SavedPass& pass) {
  for (const char* key : {"triangles", "vertex_invocations", "fragments", "quads", "helper_lanes",
                          "overdraw", "early_rejections", "late_rejections", "compute_invocations",
                          "operations", "flops", "lost_operations", "reads"}) {
    addFigure(pass, key, Unit::Count, json[key]);
  }
  for (const char* key : {"bytes_requested", "bytes_moved"})
    addFigure(pass, key, Unit::Bytes, json[key]);
  double waves = 0;
  for (const JsonValue& branch : json["branches"].elements())
    waves += amountOf(branch["divergent_waves"]);
  pass.figures.push_back({"divergent_waves", Unit::Count, waves});
  pass.figures.push_back(
      {"hazards", Unit::Count, static_cast<double>(json["hazards"].elements().size())});
  pass.verdict = json["hypothesis"]["verdict"].text("");
}

void readSamples(const JsonValue& json, SavedPass& pass) {
  constexpr std::array<std::pair<const char*, Unit>, 4> kKeys{{{"time_ms", Unit::Milliseconds},
                                                               {"memory_bytes", Unit::Bytes},
                                                               {"fragments", Unit::Count},
                                                               {"lanes", Unit::Count}}};
  for (const auto& [key, unit] : kKeys) {
    for (const char* samples : {"1", "4"}) {
      addFigure(pass, fmt::format("{}.{}", key, samples), unit, json[key][samples],
                unit == Unit::Milliseconds ? json["interval_ms"][samples] : JsonValue(nullptr, ""));
    }
  }
  addFigure(pass, "resolve_bytes", Unit::Bytes, json["resolve_bytes"]);
}

Kind kindOf(const JsonValue& root) {
  for (const auto& [key, command] :
       {std::pair("findings", "check"), {"rewrites", "optimize"}, {"devices", "devices"}}) {
    if (root[key]) throw inputError("it is a result of '{}'; {}", command, kWhatIsTaken);
  }
  const JsonValue pass = root["passes"].element(0);
  if (pass["memory_bytes"]) return Kind::Msaa;
  if (pass["time_ms"]) return pass["verdict"] ? Kind::Diagnose : Kind::Profile;
  if (pass["fragments"]) return Kind::Count;
  throw inputError("it has no passes with times or counts; {}", kWhatIsTaken);
}

SavedResult parseResult(const nlohmann::json& json) {
  if (!json.is_object() || !json.contains("schema")) {
    throw inputError("it is not a result of Matiz, since it lacks the key 'schema'; {}",
                     kWhatIsTaken);
  }
  const JsonValue root(&json, "");
  if (root["schema"].whole() > kSchema) {
    throw inputError("it has schema {}, and this Matiz reads up to {}; update Matiz",
                     root["schema"].whole(), kSchema);
  }
  SavedResult result{.input = std::string(root["input"].text("")),
                     .error = std::string(root["error"].text(""))};
  if (!result.error.empty()) return result;
  result.kind = kindOf(root);
  if (const JsonValue device = root["device"]) {
    result.device = fmt::format("{}, {}", device["name"].text(), device["backend"].text("?"));
    result.isSoftware = device["software"].isTrue();
  } else if (const JsonValue profile = root["profile"]) {
    result.device = fmt::format("profile '{}', waves of {}", profile["name"].text(),
                                profile["wave_lanes"].whole());
  }
  for (const JsonValue& assumption : root["assumed"].elements()) {
    result.assumed.emplace(assumption["name"].text(), assumption["value"].text(""));
  }
  if (const auto size = result.assumed.find("size"); size != result.assumed.end()) {
    result.size = size->second.substr(0, size->second.find(','));
    result.assumed.erase(size);
  }
  const JsonValue last = root["passes"].elements().back();
  if (const JsonValue size = root["size"] ? root["size"] : last["size"]) {
    result.size = fmt::format("{}x{}", size.element(0).whole(), size.element(1).whole());
  }
  result.recommendation = root["recommendation"].text("");
  for (const JsonValue& each : root["passes"].elements()) {
    SavedPass& pass = result.passes.emplace_back(SavedPass{std::string(each["name"].text())});
    switch (result.kind) {
      case Kind::Count: readCounts(each, pass); break;
      case Kind::Msaa: readSamples(each, pass); break;
      default: readTimes(each, pass);
    }
  }
  return result;
}

}  // namespace

std::string_view name(Kind kind) {
  constexpr std::string_view kNames[] = {"profile", "diagnose", "count", "msaa"};
  return kNames[static_cast<size_t>(kind)];
}

SavedFile parseSavedFile(const SourceFile& file) {
  SavedFile saved{file.name};
  const std::vector<nlohmann::json> lines = parseJsonLines(file);
  for (const nlohmann::json& json : lines) {
    try {
      saved.results.push_back(parseResult(json));
    } catch (const Error& error) {
      throw inputError("{}: {}{}", file.name,
                       lines.size() > 1 ? fmt::format("result {}: ", saved.results.size() + 1) : "",
                       error.message());
    }
  }
  if (std::ranges::none_of(saved.results, &std::string::empty, &SavedResult::error)) {
    const std::string& error = saved.results[0].error;
    throw inputError("{}: the run that wrote it failed: {}", file.name,
                     printable(error.substr(0, error.find('\n'))));
  }
  return saved;
}

}  // namespace matiz::report::compare
