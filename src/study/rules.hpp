#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "study/statistics.hpp"
#include "variant/experiment.hpp"

namespace matiz::study {

enum class Verdict : uint8_t { Compute, Memory, Both, Neither, Inconclusive };
enum class Cause : uint8_t {
  Arithmetic,
  Bandwidth,
  Locality,
  TextureRate,
  Geometry,
  Fill,
  Overhead,
};

std::string_view name(Verdict verdict);
std::string_view name(Cause cause);

/// A bound on one experiment's time, as a ratio to the normal time or to another experiment's.
/// It fails where the experiment does not apply.
struct Condition {
  enum class Bound : uint8_t { AtMost, AtLeast };

  variant::Experiment experiment;
  Bound bound;
  double threshold;
  std::optional<variant::Experiment> against;
};

struct Rule {
  std::vector<Condition> conditions;
  Verdict verdict;
  std::optional<Cause> cause;
  std::string_view reason;
  /// Skipped, and not left open, where an experiment has not run or its interval does not decide.
  bool onlyIfCertain = false;
};

/// In order: the first whose conditions all hold gives the verdict. The last has no conditions.
std::span<const Rule> verdictRules();

/// What is known of the ratio that a condition bounds.
struct Evidence {
  enum class State : uint8_t { NotRun, Absent, Measured };

  State state = State::NotRun;
  Estimate ratio;
};

struct Judgement {
  /// Set once every rule that the intervals leave possible has the same verdict and cause.
  const Rule* rule = nullptr;
  /// Otherwise, a condition whose experiments have yet to run,
  const Condition* missing = nullptr;
  /// or else the first whose interval lies across its threshold.
  const Condition* undecided = nullptr;
};

Judgement judge(const std::function<Evidence(const Condition&)>& evidenceFor);

}  // namespace matiz::study
