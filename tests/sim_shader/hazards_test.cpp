#include <cmath>

#include "sim_shader/fixture.hpp"
#include "support/errors.hpp"

namespace matiz::test {
namespace {

using sim::HazardKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr uint64_t kPixels = uint64_t{32} * 32;

std::vector<sim::Hazard> hazardsOf(const std::string& body, frame::Extent size = {32, 32}) {
  return SimulatedShader(mainImage(body), size).counts().hazards;
}

TEST(Hazards, EachKindIsFoundAndItsNearMissIsNot) {
  struct Case {
    HazardKind kind;
    std::string invalid;
    std::string valid;
  };
  const Case cases[] = {
      {HazardKind::Sqrt, "sqrt(-u)", "sqrt(u - 1.0)"},
      {HazardKind::Sqrt, "inversesqrt(u - 1.0)", "inversesqrt(u)"},
      {HazardKind::Pow, "pow(-1e-7 * u, 2.6)", "pow(u - 1.0, 2.6)"},
      {HazardKind::Pow, "pow(u - 1.0, u - 1.0)", "pow(u, u - 1.0)"},
      {HazardKind::Log, "log(u - 1.0)", "log2(1e-30 * u)"},
      {HazardKind::Asin, "acos(1.0001 * u)", "asin(sin(1.5707 + p.x * 1e-5)) + acos(-u)"},
      {HazardKind::Normalize, "normalize(p * (u - 1.0)).x", "normalize(p).x"},
      {HazardKind::Division, "p.x / (u - 1.0)", "(u - 1.0) / p.x"},
      {HazardKind::Division, "float(7 % int(u - 1.0))", "float(7 % int(u))"},
      {HazardKind::Division, "smoothstep(u, 1.0, p.x)", "smoothstep(u, 0.0, p.x)"},
      {HazardKind::Index, "p[int(u) + 1]", "p[int(u)]"},
      {HazardKind::Index, "float[](1.0, 2.0)[-int(u)]", "float[](1.0, 2.0)[int(u)]"},
      {HazardKind::Index, "texelFetch(iChannel0, ivec2(-u, 0), 0).x",
       "texelFetch(iChannel0, ivec2(p), 0).x"},
  };
  for (const auto& [kind, invalid, valid] : cases) {
    SCOPED_TRACE(invalid);
    const std::vector<sim::Hazard> found = hazardsOf("color = vec4(" + invalid + ");");
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].kind, kind);
    EXPECT_EQ(found[0].lanes, kPixels);
    EXPECT_THAT(hazardsOf("color = vec4(" + valid + ");"), IsEmpty());
  }
}

TEST(Hazards, NameTheLineTheLanesAndAnExample) {
  const std::vector<sim::Hazard> found = hazardsOf(
      "color = vec4(0.0);\n"
      "for (int i = 0; i < 3; ++i) color += sqrt(8.0 - p.x) + sqrt(16.0 - p.x);");
  ASSERT_EQ(found.size(), 1U);
  EXPECT_THAT(found[0].location.excerpt, HasSubstr("sqrt(8.0 - p.x)"));
  EXPECT_EQ(found[0].lanes, 24U * 32);
  EXPECT_EQ(found[0].place[0], 8U);
  EXPECT_THAT(found[0].operands, ElementsAre(-0.5));
}

TEST(Hazards, LeaveOutHelpersAndLanesThatAGuardKeepsAway) {
  EXPECT_EQ(hazardsOf("color = vec4(sqrt(-p.x));", {5, 3})[0].lanes, 15U);
  EXPECT_THAT(hazardsOf("color = vec4(p.x < 8.0 ? sqrt(8.0 - p.x) : 0.0);"), IsEmpty());
  EXPECT_THAT(hazardsOf("if (p.x > 8.0) discard; color = vec4(dFdx(sqrt(8.0 - p.x)));"), IsEmpty());
}

TEST(Hazards, ANanPassesMixAtWeightZeroAndNotASelectOrAClamp) {
  const auto reaches = [](const std::string& value) {
    const SimulatedShader shader(
        mainImage("float bad = pow(-1e-7 * p.x, 2.6);\ncolor = vec4(" + value + ");"));
    const bool isNan = std::isnan(shader.image().at(3, 3)[0]);
    EXPECT_EQ(shader.counts().hazards.at(0).reachesOutput, isNan) << value;
    EXPECT_EQ(shader.counts().nonFiniteLanes, isNan ? kPixels : 0) << value;
    return isNan;
  };
  EXPECT_TRUE(reaches("mix(0.5, bad, u - 1.0)"));
  EXPECT_FALSE(reaches("mix(0.5, bad, u < 0.0)"));
  EXPECT_FALSE(reaches("clamp(bad, 0.0, 1.0)"));
  EXPECT_FALSE(reaches("max(0.0, bad)"));
}

TEST(Hazards, AHiddenOneIsNotBlamedForAnothersNan) {
  const std::vector<sim::Hazard> found = hazardsOf(
      "float hidden = max(log(-p.x), 0.0);\ncolor = vec4(max(sqrt(-p.y), 0.0) + asin(u + p.x) * "
      "0.0);"
      "color.x += clamp(hidden, 0.0, 1.0);");
  ASSERT_EQ(found.size(), 3U);
  for (const sim::Hazard& hazard : found)
    EXPECT_EQ(hazard.reachesOutput, hazard.kind == HazardKind::Asin);
}

TEST(Hazards, ADerivativeCountsOnlyWhereItsQuadIsSplit) {
  const auto lanes = [](const std::string& condition, const std::string& value) {
    const auto found =
        hazardsOf("color = vec4(0.0); if (" + condition + ") color += " + value + ";");
    return found.empty() ? 0 : found[0].lanes;
  };
  EXPECT_EQ(lanes("p.x < 9.0", "dFdx(p.x)"), 32U);
  EXPECT_EQ(lanes("p.x < 9.0", "texture(iChannel0, p)"), 32U);
  EXPECT_EQ(lanes("p.x < 8.0", "dFdx(p.x)"), 0U);
  EXPECT_EQ(lanes("p.x < 9.0", "textureLod(iChannel0, p, 0.0)"), 0U);
}

TEST(StepLimit, BlamesTheLoopThatDoesNotEnd) {
  const std::string source = mainImage(
      "float x = p.x;\n"
      "while (x > -u) {\n"
      "  for (int i = 0; i < 50; ++i) x = abs(x - 1.0);\n"
      "}\n"
      "color = vec4(x);");
  const std::string error =
      errorFrom([&] { SimulatedShader(source, {8, 8}, {.stepLimit = 100'000}); });
  EXPECT_THAT(error, HasSubstr("limit of 100000 steps"));
  EXPECT_THAT(error, HasSubstr("while (x > -u)"));
}

}  // namespace
}  // namespace matiz::test
