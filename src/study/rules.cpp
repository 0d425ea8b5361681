#include "study/rules.hpp"

namespace matiz::study {
namespace {

using variant::Experiment;

Condition atMost(Experiment experiment, double threshold, std::optional<Experiment> against = {}) {
  return {experiment, Condition::Bound::AtMost, threshold, against};
}

Condition atLeast(Experiment experiment, double threshold) {
  return {experiment, Condition::Bound::AtLeast, threshold};
}

std::vector<Rule> makeRules() {
  using enum Experiment;
  constexpr std::string_view kUnsteady =
      "The same shader, timed twice, gave different times. Close what else uses the device.";
  constexpr std::string_view kFill =
      "The time follows the pixels, and most of it stays with no shading at all.";
  // clang-format off
  return {
      {{atMost(Control, 0.9)}, Verdict::Inconclusive, {}, kUnsteady, true},
      {{atLeast(Control, 1.1)}, Verdict::Inconclusive, {}, kUnsteady, true},

      {{atMost(NoArithmetic, 0.6), atMost(FewerTexels, 0.8)},
       Verdict::Both, Cause::Arithmetic,
       "It gets faster without its arithmetic, and also with fewer texels."},
      {{atMost(NoArithmetic, 0.6)},
       Verdict::Compute, Cause::Arithmetic,
       "Without its arithmetic, and with the same reads, much of the time goes."},

      {{atMost(NoArithmetic, 0.9), atMost(FewerTexels, 0.8), atLeast(DoubleArithmetic, 1.5)},
       Verdict::Both, Cause::Arithmetic,
       "Fewer texels help, and the time also follows the amount of arithmetic."},
      {{atMost(FewerTexels, 0.8), atMost(NarrowerTexels, 0.8)},
       Verdict::Memory, Cause::Bandwidth,
       "Fewer texels and narrower texels both help: the time follows the bytes."},
      {{atMost(FewerTexels, 0.8)},
       Verdict::Memory, Cause::Locality,
       "Reading from a smaller area helps, where fewer bytes alone do not: the reads miss the cache."},

      {{atMost(NoArithmeticFewerTexels, 0.6), atMost(NoArithmeticFewerTexels, 0.8, NoArithmetic)},
       Verdict::Both, Cause::Arithmetic,
       "Arithmetic and memory each hide the other: the time drops only when both go."},
      {{atLeast(DoubleArithmetic, 1.5)},
       Verdict::Compute, Cause::Arithmetic,
       "Doing its arithmetic twice, with the same reads, adds over half the time again."},
      {{atMost(TinyTextures, 0.7)},
       Verdict::Memory, Cause::Locality,
       "Only textures small enough for the nearest cache help: the reads miss it."},

      {{atMost(NoReads, 0.8)},
       Verdict::Neither, Cause::TextureRate,
       "The size of the textures hardly matters, but the number of reads does."},
      {{atMost(NoShading, 0.6), atLeast(DoubleArithmetic, 1.25)},
       Verdict::Compute, Cause::Arithmetic,
       "Shading is most of the time, and more arithmetic costs more than all the reads do."},
      {{atLeast(NoPixels, 0.5), atMost(EmptyPass, 0.5, NoPixels)},
       Verdict::Neither, Cause::Geometry,
       "Most of the time stays with no pixels to shade, and goes with the draws."},
      {{atMost(HalfResolution, 0.55), atLeast(NoShading, 0.6)}, Verdict::Neither, Cause::Fill, kFill},
      {{atMost(HalfTarget, 0.55), atLeast(NoShading, 0.6)}, Verdict::Neither, Cause::Fill, kFill},
      {{atLeast(EmptyPass, 0.3), atLeast(NoShading, 0.6)},
       Verdict::Neither, Cause::Overhead,
       "The pass is so short that starting, clearing and ending it is much of the time."},

      {{}, Verdict::Inconclusive, {},
       "No one experiment accounts for the time: it is spread over several causes."},
  };
  // clang-format on
}

enum class Truth : uint8_t { No, Maybe, Yes };

Truth test(const Condition& condition, const Evidence& evidence) {
  if (evidence.state == Evidence::State::Absent) return Truth::No;
  const bool isAtMost = condition.bound == Condition::Bound::AtMost;
  if (evidence.ratio.high < condition.threshold) return isAtMost ? Truth::Yes : Truth::No;
  if (evidence.ratio.low > condition.threshold) return isAtMost ? Truth::No : Truth::Yes;
  return Truth::Maybe;
}

/// What stands between one rule and a verdict. Nothing if a condition fails.
std::optional<Judgement> examine(const Rule& rule,
                                 const std::function<Evidence(const Condition&)>& evidenceFor) {
  Judgement judgement{.rule = &rule};
  for (const Condition& condition : rule.conditions) {
    const Evidence evidence = evidenceFor(condition);
    if (evidence.state == Evidence::State::NotRun) {
      if (rule.onlyIfCertain) return std::nullopt;
      if (judgement.missing == nullptr) judgement.missing = &condition;
      continue;
    }
    const Truth truth = test(condition, evidence);
    if (truth == Truth::No || (truth == Truth::Maybe && rule.onlyIfCertain)) return std::nullopt;
    if (truth == Truth::Maybe && judgement.undecided == nullptr) judgement.undecided = &condition;
  }
  return judgement;
}

}  // namespace

std::string_view name(Verdict verdict) {
  constexpr std::string_view kNames[] = {"compute", "memory", "both", "neither", "inconclusive"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string_view name(Cause cause) {
  constexpr std::string_view kNames[] = {"arithmetic", "bandwidth", "locality", "texture-rate",
                                         "geometry",   "fill",      "overhead"};
  return kNames[static_cast<size_t>(cause)];
}

std::span<const Rule> verdictRules() {
  static const std::vector<Rule> kRules = makeRules();
  return kRules;
}

Judgement judge(const std::function<Evidence(const Condition&)>& evidenceFor) {
  std::optional<Judgement> first;
  for (const Rule& rule : verdictRules()) {
    const std::optional<Judgement> possible = examine(rule, evidenceFor);
    if (!possible) continue;
    if (possible->missing != nullptr) return {.missing = possible->missing};
    if (!first) first = possible;
    if (rule.verdict != first->rule->verdict || rule.cause != first->rule->cause) break;
    if (possible->undecided == nullptr) return *possible;
  }
  return {.undecided = first->undecided};
}

}  // namespace matiz::study
