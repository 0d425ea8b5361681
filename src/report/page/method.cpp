#include "report/page/method.hpp"

#include <algorithm>

#include "report/advice.hpp"
#include "study/diagnose.hpp"

namespace matiz::report::page {
namespace {

Json keyOf(std::optional<variant::Experiment> experiment) {
  return experiment ? Json(info(*experiment).key) : Json();
}

Json describeRule(const study::Rule& rule) {
  Json conditions = Json::array();
  for (const study::Condition& condition : rule.conditions) {
    conditions.push_back({{"experiment", keyOf(condition.experiment)},
                          {"isAtMost", condition.bound == study::Condition::Bound::AtMost},
                          {"threshold", condition.threshold},
                          {"against", keyOf(condition.against)}});
  }
  return {{"conditions", std::move(conditions)},
          {"verdict", name(rule.verdict)},
          {"cause", rule.cause ? Json(name(*rule.cause)) : Json()},
          {"reason", rule.reason},
          {"onlyIfCertain", rule.onlyIfCertain}};
}

}  // namespace

Json describeMethod() {
  Json method{{"worthSaying", kWorthSaying}, {"lastAdvice", advise({})}};
  for (const variant::ExperimentInfo& row : variant::allExperiments()) {
    method["experiments"].push_back(
        {{"key", row.key},
         {"label", row.label},
         {"isCore", std::ranges::count(study::kCoreExperiments, row.experiment) > 0}});
  }
  for (const study::Rule& rule : study::verdictRules())
    method["rules"].push_back(describeRule(rule));
  for (const Tip& tip : allTips()) {
    method["tips"].push_back(
        {{"cause", name(tip.cause)}, {"text", tip.text}, {"measuredBy", keyOf(tip.measuredBy)}});
  }
  return method;
}

}  // namespace matiz::report::page
