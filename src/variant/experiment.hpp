#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "frame/frame.hpp"

namespace matiz::variant {

enum class Experiment : uint8_t {
  Control,
  HalfResolution,
  NoArithmetic,
  FewerTexels,
  NarrowerTexels,
  NoArithmeticFewerTexels,
  DoubleArithmetic,
  TinyTextures,
  NoReads,
  NoShading,
  HalfTarget,
  NoPixels,
  EmptyPass,
};

/// Why an experiment cannot be made of a pass.
struct NotApplicable {
  std::string reason;
};

using Variant = std::variant<frame::Frame, NotApplicable>;

struct ExperimentInfo {
  Experiment experiment;
  std::string_view key;    ///< In JSON.
  std::string_view label;  ///< For people.
  Variant (*make)(const frame::Frame&);
};

std::span<const ExperimentInfo> allExperiments();
const ExperimentInfo& info(Experiment experiment);

/// Varies a frame whose only step is a pass.
inline Variant makeVariant(const frame::Frame& frame, Experiment experiment) {
  return info(experiment).make(frame);
}

/// A captured pass may use a resource in a way that an experiment's change rules out. Empty for a
/// variant that can be run.
std::string whyInvalid(const frame::Frame& variant);

}  // namespace matiz::variant
