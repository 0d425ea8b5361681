#include "study/check/baseline.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/error.hpp"
#include "scene/parse.hpp"

namespace matiz::study::check {
namespace {

Measures costsOf(const PassCount& pass) {
  Measures costs = measure(pass);
  std::erase_if(costs, [](const auto& each) { return !findMeasure(each.first).isCost; });
  return costs;
}

std::vector<Drift> driftsBetween(const Measures& before, const Measures& now, double tolerance,
                                 const std::string& pass) {
  std::vector<Drift> drifts;
  for (const Measure& measure : allMeasures()) {
    const auto old = before.find(measure.key);
    if (!measure.isCost || old == before.end()) continue;
    const auto useful = before.find(measure.beside);
    const double slack = tolerance * (old->second + (useful != before.end() ? useful->second : 0));
    const double value = now.find(measure.key)->second;
    if (std::abs(value - old->second) > slack)
      drifts.push_back({pass, &measure, old->second, value});
  }
  return drifts;
}

void reportGrowth(std::vector<Drift> drifts, std::span<const PassCount> passes, double tolerance,
                  std::vector<Finding>& findings) {
  std::erase_if(drifts, [](const Drift& drift) { return drift.now < drift.before; });
  if (drifts.empty()) return;
  std::vector<std::string> parts;
  parts.reserve(drifts.size());
  for (const auto& [pass, measure, before, now] : drifts) {
    parts.push_back(
        fmt::format("{} from {} to {}{}", measure->key, spell(before), spell(now),
                    before == 0 ? "" : fmt::format(" (+{:.1f}%)", 100 * ((now / before) - 1))));
  }
  const Drift& worst = *std::ranges::min_element(
      drifts, {}, [](const Drift& drift) { return drift.before / drift.now; });
  Finding& finding = findings.emplace_back(
      findingAbout(kOverBaseline, passes, *worst.measure, worst.now - worst.before, worst.now));
  finding.message = fmt::format("{} has grown by more than {:g}%: {}.",
                                worst.pass.empty() ? "The frame" : "'" + worst.pass + "'",
                                100 * tolerance, fmt::join(parts, ", "));
  finding.fix = "If that is meant, record it with --update-baseline.";
}

}  // namespace

Record recordOf(const frame::Frame& frame, const Count& count) {
  Record record{
      fmt::format("{}{}, waves of {}",
                  frame.output ? scene::toString(frame.textures[frame.output].size) + ", " : "",
                  count.profile.name, count.profile.waveLanes)};
  for (const PassCount& pass : count.passes)
    record.passes.push_back({pass.counts.name, costsOf(pass)});
  return record;
}

double parseTolerance(std::string_view text) {
  const bool isPercent = text.ends_with('%');
  const double number = scene::parseNumber(text.substr(0, text.size() - (isPercent ? 1 : 0)));
  if (!(number >= 0)) throw inputError("it must be 0 or more, such as 5%");
  return isPercent || number >= 1 ? number / 100 : number;
}

std::vector<Drift> applyBaseline(const Record& before, const Count& count, double tolerance,
                                 std::vector<Finding>& findings) {
  std::vector<Drift> all;
  const auto compare = [&](const Measures& old, const Measures& now,
                           std::span<const PassCount> passes, const std::string& name) {
    const std::vector<Drift> drifts = driftsBetween(old, now, tolerance, name);
    reportGrowth(drifts, passes, tolerance, findings);
    all.insert(all.end(), drifts.begin(), drifts.end());
  };
  Measures frameBefore;
  Measures frameNow;
  for (const Record::Pass& pass : before.passes) addPass(frameBefore, pass.costs);
  std::vector<Record::Pass> unmatched = before.passes;
  bool hasNewPass = false;
  for (const PassCount& pass : count.passes) {
    const Measures costs = costsOf(pass);
    addPass(frameNow, costs);
    const auto old = std::ranges::find(unmatched, pass.counts.name, &Record::Pass::name);
    if (old == unmatched.end()) {
      hasNewPass = true;
      continue;
    }
    compare(old->costs, costs, {&pass, 1}, pass.counts.name);
    unmatched.erase(old);
  }
  if (hasNewPass) compare(frameBefore, frameNow, count.passes, "");
  return all;
}

}  // namespace matiz::study::check
