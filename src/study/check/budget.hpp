#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "study/check/measures.hpp"

namespace matiz::study::check {

/// The most that a count may be: in each pass, in one, or over the frame.
struct Budget {
  std::string pass;  ///< Empty for all.
  bool isOfFrame = false;
  const Measure* measure = nullptr;
  double most = 0;
};

/// `KEY=MAX`, `PASS:KEY=MAX` or `frame.KEY=MAX`. MAX may end in k, M or G, or in a unit of bytes.
Budget parseBudget(std::string_view text);

/// A budget against one pass, or against the frame.
struct BudgetUse {
  const Budget* budget = nullptr;
  std::string pass;
  double value = 0;

  bool isOver() const { return value > budget->most; }
};

/// Adds an error to `findings` for each use that is over. Empty if it names a pass that is not
/// there.
std::vector<BudgetUse> applyBudget(const Budget& budget, const Count& count,
                                   std::vector<Finding>& findings);

}  // namespace matiz::study::check
