#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "report/text.hpp"
#include "study/check/baseline.hpp"
#include "study/check/branches.hpp"
#include "study/check/budget.hpp"

namespace matiz::report {

/// All that `check` says about one input.
struct CheckReport {
  struct Baseline {
    /// None if the baseline lacks this input.
    std::optional<std::string> recordedConditions;
    std::string conditions;
    double tolerance = 0;
    std::vector<study::check::Drift> drifts;
  };

  std::string input;  ///< It stands in for the place of a finding that has none.
  bool hasSeveralPasses = false;
  std::vector<study::check::Finding> findings;  ///< Without those that are silenced.
  size_t silenced = 0;
  std::vector<study::check::Branch> branches;
  std::vector<study::check::BudgetUse> budgets;
  std::optional<Baseline> baseline;
};

std::string text(const CheckReport& report, const TextStyle& style);
nlohmann::ordered_json toJson(const CheckReport& report);

/// "1 error, 2 warnings", or "no findings". `counts` is by Severity.
std::string tally(const std::array<size_t, 3>& counts);

}  // namespace matiz::report
