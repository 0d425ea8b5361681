#include "study/rules.hpp"

#include <map>

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace matiz::study {
namespace {

using enum variant::Experiment;
using Ratios = std::map<variant::Experiment, double>;

constexpr double kAbsent = -1;

/// Experiments that are not listed have not run. Each interval reaches `margin` either way.
std::string outcome(Ratios ratios, double margin = 0.005) {
  ratios.emplace(Control, 1);
  const Judgement judgement = judge([&](const Condition& condition) -> Evidence {
    if (!ratios.contains(condition.experiment)) return {};
    if (condition.against && !ratios.contains(*condition.against)) return {};
    if (ratios[condition.experiment] == kAbsent) return {Evidence::State::Absent};
    const double ratio =
        ratios[condition.experiment] / (condition.against ? ratios[*condition.against] : 1);
    return {Evidence::State::Measured, {ratio, ratio - margin, ratio + margin}};
  });
  if (judgement.missing != nullptr)
    return fmt::format("run {}", info(judgement.missing->experiment).key);
  if (judgement.rule == nullptr)
    return fmt::format("sample {}", info(judgement.undecided->experiment).key);
  const auto cause = judgement.rule->cause;
  return fmt::format("{} {}", name(judgement.rule->verdict), cause ? name(*cause) : "-");
}

Ratios core(double half, double noArithmetic, double fewer, double narrower, Ratios more = {}) {
  more.insert({{HalfResolution, half},
               {NoArithmetic, noArithmetic},
               {FewerTexels, fewer},
               {NarrowerTexels, narrower},
               {NoArithmeticFewerTexels, std::min(noArithmetic, fewer)}});
  return more;
}

Ratios withoutTextures(double half, double noArithmetic, Ratios more) {
  more.insert(
      {{TinyTextures, kAbsent}, {HalfTarget, kAbsent}, {NoReads, kAbsent}, {DoubleArithmetic, 1}});
  return core(half, noArithmetic, kAbsent, kAbsent, more);
}

TEST(Rules, NameTheCauseOfPassesMeasuredOnHardware) {
  EXPECT_EQ(outcome(core(0.25, 0.13, 1, 1)), "compute arithmetic");
  EXPECT_EQ(outcome(core(0.22, 1, 0.39, 0.96)), "memory locality");
  EXPECT_EQ(outcome(core(0.76, 1, 0.39, 0.61)), "memory bandwidth");
  EXPECT_EQ(
      outcome(core(0.25, 1, 1, 0.86, {{DoubleArithmetic, 1}, {TinyTextures, 1}, {NoReads, 0.43}})),
      "neither texture-rate");
}

TEST(Rules, NameWhatIsOutsideTheShader) {
  EXPECT_EQ(outcome(withoutTextures(0.26, 1, {{NoShading, 1}, {NoPixels, 0.1}})), "neither fill");
  EXPECT_EQ(
      outcome(withoutTextures(0.98, 1, {{NoShading, 1}, {NoPixels, 0.95}, {EmptyPass, 0.01}})),
      "neither geometry");
  EXPECT_EQ(outcome(withoutTextures(0.98, 1, {{NoShading, 1}, {NoPixels, 0.95}, {EmptyPass, 0.8}})),
            "neither overhead");
}

TEST(Rules, SeeTwoFullUnitsThatHideEachOther) {
  EXPECT_EQ(outcome(core(0.25, 0.95, 0.93, 1, {{NoArithmeticFewerTexels, 0.3}})),
            "both arithmetic");
}

TEST(Rules, SeeBothWhereTheAddressesKeepMostOfTheArithmetic) {
  EXPECT_EQ(outcome(core(0.28, 0.84, 0.75, 1, {{DoubleArithmetic, 1.9}})), "both arithmetic");
}

TEST(Rules, DoNotTakeUnremovableArithmeticForMemory) {
  EXPECT_EQ(outcome(core(0.25, 0.98, 1, 1)), "run double_arithmetic");
  EXPECT_EQ(outcome(core(0.25, 0.98, 1, 1, {{DoubleArithmetic, 1.9}})), "compute arithmetic");
}

TEST(Rules, WantMoreSamplesOnlyWhereAnIntervalCouldChangeTheVerdict) {
  EXPECT_EQ(outcome(core(0.25, 0.1, 0.85, 1), 0.1), "sample fewer_texels");
  EXPECT_EQ(outcome(core(0.25, 0.6, 1, 1, {{DoubleArithmetic, 1.9}}), 0.1), "compute arithmetic");
}

TEST(Rules, GiveNoVerdictWhenTheShaderDiffersFromItself) {
  EXPECT_EQ(outcome(core(0.25, 0.13, 1, 1, {{Control, 1.3}})), "inconclusive -");
}

TEST(Rules, GiveNoVerdictWhenNothingAccountsForTheTime) {
  EXPECT_EQ(
      outcome(withoutTextures(0.25, 0.95, {{NoShading, 0.2}, {NoPixels, 0.01}, {EmptyPass, 0.01}})),
      "inconclusive -");
}

}  // namespace
}  // namespace matiz::study
