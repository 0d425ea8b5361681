#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "study/diagnose.hpp"

namespace matiz::report {

struct Tip {
  study::Cause cause;
  std::string_view text;
  /// The experiment that shows what it can win. If that won nothing, the tip is left out.
  std::optional<variant::Experiment> measuredBy;
};

/// An experiment whose ratio is above this won nothing.
constexpr double kWorthSaying = 0.95;

std::span<const Tip> allTips();

/// What to try, best first, with what the experiments say that it can win.
std::vector<std::string> advise(const study::PassDiagnosis& pass);

}  // namespace matiz::report
