#include <cmath>

#include <nlohmann/json.hpp>

#include "base/json/count_number.hpp"
#include "report/check/check_report.hpp"

namespace matiz::report {
namespace {

using Json = nlohmann::ordered_json;

Json placeJson(const Location& at) {
  return {{"file", at.file}, {"line", at.line}, {"column", at.column}};
}

Json passOrFrame(const std::string& pass) {
  return pass.empty() ? Json() : Json(pass);
}

Json findingJson(const study::check::Finding& finding, const std::string& input) {
  Json json{{"code", finding.code}, {"severity", name(finding.severity)}};
  json.update(placeJson(finding.location.value_or(Location{input})));
  json["message"] = finding.message;
  json["fix"] = finding.fix;
  json["pass"] = passOrFrame(finding.pass);
  const auto& [unit, amount, share] = finding.cost;
  json["cost"] = {{"unit", unit},
                  {"amount", countNumber(unit == "overdraw" ? amount : std::round(amount))},
                  {"share", share}};
  json["related"] = Json::array();
  for (const auto& [message, at] : finding.related) {
    if (at) json["related"].emplace_back(placeJson(*at))["message"] = message;
  }
  return json;
}

Json baselineJson(const CheckReport::Baseline& baseline) {
  Json changes = Json::array();
  for (const auto& [pass, measure, before, now] : baseline.drifts) {
    changes.push_back({{"pass", passOrFrame(pass)},
                       {"key", measure->key},
                       {"before", countNumber(before)},
                       {"now", countNumber(now)}});
  }
  return {{"recorded", baseline.recordedConditions.has_value()},
          {"tolerance", baseline.tolerance},
          {"changes", std::move(changes)}};
}

}  // namespace

Json toJson(const CheckReport& report) {
  Json json{{"findings", Json::array()},
            {"silenced", report.silenced},
            {"branches", Json::array()},
            {"budgets", Json::array()}};
  for (const study::check::Finding& finding : report.findings) {
    json["findings"].push_back(findingJson(finding, report.input));
  }
  for (const study::check::Branch& branch : report.branches) {
    json["branches"]
        .emplace_back(placeJson(branch.location))
        .update({{"pass", branch.pass},
                 {"coherence", name(branch.coherence)},
                 {"waves", branch.waves},
                 {"divergent_waves", branch.divergentWaves}});
  }
  for (const study::check::BudgetUse& use : report.budgets) {
    json["budgets"].push_back({{"key", use.budget->measure->key},
                               {"pass", passOrFrame(use.pass)},
                               {"value", countNumber(use.value)},
                               {"max", countNumber(use.budget->most)},
                               {"over", use.isOver()}});
  }
  if (report.baseline) json["baseline"] = baselineJson(*report.baseline);
  return json;
}

}  // namespace matiz::report
