#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/json/count_number.hpp"
#include "report/compare/comparison.hpp"

namespace matiz::report::compare {
namespace {

using Json = nlohmann::ordered_json;

Json orNull(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json intervalJson(const std::optional<Interval>& interval) {
  return interval ? Json{interval->low, interval->high} : Json();
}

Json figuresJson(const std::vector<FigurePair>& figures) {
  Json json = Json::object();
  for (const auto& [a, b, ratio, interval, change] : figures) {
    Json& figure = json[a.key] = {{"a", countNumber(a.value)},
                                  {"b", countNumber(b.value)},
                                  {"ratio", ratio ? Json(*ratio) : Json()},
                                  {"change", name(change)}};
    if (!a.isMeasured()) continue;
    figure["interval_a"] = intervalJson(a.interval);
    figure["interval_b"] = intervalJson(b.interval);
    figure["interval"] = intervalJson(interval);
  }
  return json;
}

Json passPairJson(const PassPair& pass) {
  Json json{{"name", pass.b->name}, {"name_a", pass.a->name}};
  if (!pass.input.empty()) json["input"] = pass.input;
  json["figures"] = figuresJson(pass.figures);
  if (!pass.hasVerdicts()) return json;
  json["verdict"] = {{"a", pass.a->verdict}, {"b", pass.b->verdict}};
  json["cause"] = {{"a", orNull(pass.a->cause)}, {"b", orNull(pass.b->cause)}};
  json["verdicts_differ"] = pass.verdictsDiffer();
  return json;
}

Json sideJson(const SavedFile& file, const SavedResult& result) {
  const bool isAlone = file.results.size() == 1;
  return {{"file", file.name},
          {"command", name(result.kind)},
          {"input", isAlone ? orNull(result.input) : Json()},
          {"device", orNull(result.device)},
          {"software", result.isSoftware},
          {"recommendation", isAlone ? orNull(result.recommendation) : Json()}};
}

}  // namespace

Json toJson(const Comparison& comparison) {
  Json json{{"a", sideJson(*comparison.fileA, *comparison.a)},
            {"b", sideJson(*comparison.fileB, *comparison.b)},
            {"passes", Json::array()},
            {"totals", figuresJson(comparison.totals)},
            {"verdicts_differ", std::ranges::any_of(comparison.passes, &PassPair::verdictsDiffer)},
            {"geometric_mean", comparison.geometricMean ? Json(*comparison.geometricMean) : Json()},
            {"noise", comparison.noise},
            {"unmatched", Json::array()},
            {"warnings", comparison.warnings}};
  for (const PassPair& pass : comparison.passes) json["passes"].push_back(passPairJson(pass));
  for (const auto& [input, pass, reason] : comparison.unmatched) {
    json["unmatched"].push_back(
        {{"input", orNull(input)}, {"pass", orNull(pass)}, {"reason", reason}});
  }
  return json;
}

}  // namespace matiz::report::compare
