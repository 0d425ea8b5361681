#pragma once

// The counts of a pass that budgets and baselines limit, under the keys of `count`'s JSON.

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "study/check/check.hpp"

namespace matiz::study::check {

inline constexpr Code kOverBudget{"over-budget", Severity::Error, "A count is above its --budget"};
inline constexpr Code kOverBaseline{
    "over-baseline", Severity::Error,
    "A count has grown past the baseline's by more than --tolerance"};

struct Measure {
  std::string_view key;
  double (*of)(const PassCount&) = nullptr;
  /// Whether more of it is always worse. Baselines hold only these.
  bool isCost = false;
  /// For waste, which may start from nothing: the useful work that a tolerance is also a share of.
  std::string_view beside;
};

std::span<const Measure> allMeasures();
/// Throws an input Error if there is none.
const Measure& findMeasure(std::string_view key);

using Measures = std::map<std::string, double, std::less<>>;

Measures measure(const PassCount& pass);
/// Sums, but for `overdraw`, which is the greatest.
void addPass(Measures& frame, const Measures& pass);

/// A whole number in full, and any other to three decimals.
std::string spell(double count);

/// An error about a count. It is placed at the dearest line of `passes`.
Finding findingAbout(const Code& code, std::span<const PassCount> passes, const Measure& measure,
                     double excess, double value);

}  // namespace matiz::study::check
