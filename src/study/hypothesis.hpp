#pragma once

// What counts alone suggest about a pass's limit. Only experiments decide it.

#include <optional>
#include <string>

#include "sim/counts.hpp"
#include "sim/profile.hpp"
#include "study/options.hpp"
#include "study/rules.hpp"

namespace matiz::study {

/// Of a whole pass, also where only a sample of it ran.
struct Hypothesis {
  std::string profile;
  double operations = 0;
  double bytesMoved = 0;
  double intensity = 0;    ///< Operations for each byte moved.
  double balance = 0;      ///< The profile's FLOP/s over its bytes/s.
  double budgetShare = 0;  ///< Of the bytes that the profile moves in a sixtieth of a second.
  double sampledShare = 1;
  /// Compute or Memory; Both within a factor of two of the balance; Neither with no work at all.
  Verdict leaning = Verdict::Neither;

  /// Nothing for an inconclusive verdict.
  std::optional<bool> agreesWith(Verdict measured) const;
};

Hypothesis hypothesize(const sim::PassCounts& counts, bool isCompute,
                       const sim::DeviceProfile& profile);

/// From a sample of a frame of one pass, in a fraction of a second. Nothing where the simulator
/// cannot run it in that time.
std::optional<Hypothesis> sampleHypothesis(const frame::Frame& frame, const Options& options);

}  // namespace matiz::study
