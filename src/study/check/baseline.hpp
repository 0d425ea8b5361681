#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "study/check/measures.hpp"

namespace matiz::study::check {

/// What one input cost when it was recorded.
struct Record {
  struct Pass {
    std::string name;
    Measures costs;
  };

  /// The picture's size, the profile and the wave: "1920x1080, desktop, waves of 32".
  std::string conditions;
  std::vector<Pass> passes;
};

Record recordOf(const frame::Frame& frame, const Count& count);

/// `5%`, or the share `0.05`. A bare number of 1 or more is in percent.
double parseTolerance(std::string_view text);

/// One count of a pass, or of the frame, that differs from its record by more than the tolerance.
struct Drift {
  std::string pass;  ///< Empty for the frame.
  const Measure* measure = nullptr;
  double before = 0;
  double now = 0;
};

/// Passes are matched by name. Where some are new, the frame's sums are compared too. Adds an error
/// to `findings` for each pass that has grown.
std::vector<Drift> applyBaseline(const Record& before, const Count& count, double tolerance,
                                 std::vector<Finding>& findings);

}  // namespace matiz::study::check
