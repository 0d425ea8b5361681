#include "study/check/budget.hpp"

#include <cmath>

#include "base/error.hpp"
#include "scene/parse.hpp"

namespace matiz::study::check {
namespace {

double parseLimit(std::string_view text, const Measure& measure) {
  if (measure.key.starts_with("bytes") && (text.ends_with('B') || text.ends_with('b'))) {
    return scene::parseByteCount(text);
  }
  const size_t prefix = text.empty()
                            ? std::string_view::npos
                            : std::string_view("kMG").find(text.back() == 'K' ? 'k' : text.back());
  const bool hasPrefix = prefix != std::string_view::npos;
  const double number = scene::parseNumber(text.substr(0, text.size() - (hasPrefix ? 1 : 0)));
  if (!(number >= 0)) throw inputError("the limit must be 0 or more, not '{}'", text);
  return hasPrefix ? std::round(number * std::pow(1000, prefix + 1)) : number;
}

}  // namespace

Budget parseBudget(std::string_view text) {
  constexpr std::string_view kFrame = "frame.";
  const size_t equals = text.rfind('=');
  if (equals == std::string_view::npos) {
    throw inputError("'{}' is not of the form KEY=MAX, such as overdraw=1.5 or flops=2G", text);
  }
  Budget budget;
  std::string_view key = text.substr(0, equals);
  if (const size_t colon = key.rfind(':'); colon != std::string_view::npos) {
    budget.pass = key.substr(0, colon);
    key.remove_prefix(colon + 1);
  } else if (key.starts_with(kFrame)) {
    budget.isOfFrame = true;
    key.remove_prefix(kFrame.size());
  }
  budget.measure = &findMeasure(key);
  budget.most = parseLimit(text.substr(equals + 1), *budget.measure);
  return budget;
}

std::vector<BudgetUse> applyBudget(const Budget& budget, const Count& count,
                                   std::vector<Finding>& findings) {
  std::vector<BudgetUse> uses;
  const auto apply = [&](std::span<const PassCount> passes, const std::string& name) {
    const std::string key(budget.measure->key);
    Measures all;
    for (const PassCount& pass : passes) addPass(all, measure(pass));
    const BudgetUse& use = uses.emplace_back(BudgetUse{&budget, name, all[key]});
    if (!use.isOver()) return;
    Finding& finding = findings.emplace_back(
        findingAbout(kOverBudget, passes, *budget.measure, use.value - budget.most, use.value));
    finding.message = fmt::format("In {}, {} is {}, and the budget is {}.",
                                  budget.isOfFrame ? "the frame" : "'" + name + "'", key,
                                  spell(use.value), spell(budget.most));
    finding.fix = "'matiz count --annotate' shows where it goes.";
  };
  if (budget.isOfFrame) {
    apply(count.passes, "");
    return uses;
  }
  for (const PassCount& pass : count.passes) {
    if (budget.pass.empty() || budget.pass == pass.counts.name) apply({&pass, 1}, pass.counts.name);
  }
  return uses;
}

}  // namespace matiz::study::check
