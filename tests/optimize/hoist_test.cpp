#include "optimize/rewriting.hpp"
#include "support/glslang.hpp"
#include "support/tint.hpp"

namespace matiz::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const SourceFile kQuadVertex{"test.vert", R"(#version 300 es
in vec3 position;
out vec3 vNormal;
out vec2 vUv;
void main() {
  vUv = position.xy * 0.5 + 0.5;
  vNormal = vec3(position.xy, 1.0);
  gl_Position = vec4(position, 1.0);
}
)"};

Draft draftOfPair(const std::string& body) {
  return draftOf({kQuadVertex, {"test.frag", R"(#version 300 es
precision highp float;
uniform mat4 warp;
uniform vec3 light;
in vec3 vNormal;
in vec2 vUv;
out vec4 color;
void main() {
)" + body + "}\n"}});
}

TEST(Hoist, MovesAUniformLoopAndKeepsTheRestOfTheText) {
  const Draft before = draftOfMainImage(R"(  vec3 tint = vec3(0.1, 0.2, 0.3) + iTime;
  for (int i = 0; i < 64; ++i) tint = sin(tint.yzx * 1.7 + 0.3) + 0.5 * cos(tint);
  // Brighter to the right.
  color = vec4(HALF + 0.3 * tint * sin(p.x), 1);
)",
                                        "#define HALF 0.5\n");
  const Draft after = rewritten("hoist", before);
  EXPECT_TRUE(haveSameImage(before, after));
  EXPECT_LT(workOf(after), workOf(before) / 20);
  const std::string fragment = textOf(after, ".glsl");
  EXPECT_THAT(fragment, HasSubstr("  // Brighter to the right.\n  color = vec4(HALF + "));
  EXPECT_THAT(fragment, Not(HasSubstr("for (")));
  EXPECT_THAT(textOf(after, ".vert"), HasSubstr("for ("));
}

TEST(Hoist, ReachesIntoCallsBranchesAndCountedLoops) {
  const Draft before = draftOfMainImage(
      R"(
  color = vec4(0);
  if (p.x > 20.0) color.r = wave(p.x, iTime) + wave(p.y, iTime * 2.0);
  for (int i = 0; i < 4; ++i) color.g += fract(p.y * 0.01 * exp(sin(cos(iTime + float(i)))));
)",
      "float wave(float x, float t) { return fract(x * 0.01 * exp(sin(cos(t)))); }\n");
  const std::vector<Proposal> proposals = propose("hoist", before);
  ASSERT_EQ(proposals.size(), 1U);
  double least = workOf(before);
  for (const Change& change : proposals[0].changes) {
    const Draft after = before.with(std::array{&change});
    EXPECT_TRUE(haveSameImage(before, after));
    least = std::min(least, workOf(after));
  }
  EXPECT_LT(least, workOf(before) / 2);
}

TEST(Hoist, MovesAMatrixTimesAVarying) {
  const Draft before = draftOfPair("  color = fract(warp * vec4(vUv, 0.25, 1.0));\n");
  const Draft after = rewritten("hoist", before);
  EXPECT_TRUE(haveSameImage(before, after));
  EXPECT_THAT(textOf(after, ".frag"), Not(HasSubstr("warp *")));
  if (!hasGlslang()) return;
  EXPECT_THAT(glslangErrors(std::array{GlslStage{Stage::Vertex, textOf(after, ".vert")},
                                       GlslStage{Stage::Fragment, textOf(after, ".frag")}}),
              testing::Each(""));
}

TEST(Hoist, NeverMovesLightingOrProductsOfVaryings) {
  for (const char* value : {"pow(max(dot(normalize(vNormal), light), 0.0), 32.0)", "vUv.x * vUv.y",
                            "step(0.5, vUv.x)", "sin(gl_FragCoord.x)"}) {
    const Draft before = draftOfPair(std::string("  color = vec4(") + value + ");\n");
    EXPECT_EQ(refusalOf("hoist", before, {.proposesAll = true}), "") << value;
  }
}

TEST(Hoist, LeavesTheTargetOfAnAssignment) {
  const Draft before = draftOfMainImage(
      "  vec2 q = sin(cos(exp(vec2(iTime, 1))));\n  q.x *= sin(p.x);\n  q += p.y;\n  color = "
      "fract(q.xyxy);\n");
  const std::vector<Proposal> proposals = propose("hoist", before, {.proposesAll = true});
  for (const Change& change : proposals.at(0).changes) {
    EXPECT_TRUE(haveSameImage(before, before.with(std::array{&change})));
  }
}

TEST(Hoist, GivesAPairThatDrawsOneTriangleWhenReadAfresh) {
  const Draft after = rewritten(
      "hoist", draftOfMainImage("  color = vec4(exp(sin(cos(iChannelTime[0]))) * sin(p.x));\n"));
  EXPECT_EQ(countsOf(draftOf(after.files())).work.triangles, 1U);
}

TEST(Hoist, KeepsApartStructsOfOneNameInTwoFiles) {
  const Draft before = draftOf({{"a.vert.wgsl", R"(struct Pair { @builtin(position) p: vec4f }
@vertex fn vs(@location(0) position: vec3f) -> Pair { return Pair(vec4f(position, 1)); }
)"},
                                {"a.frag.wgsl", R"(struct Pair { a: f32, b: f32 }
@group(0) @binding(0) var<uniform> pair: Pair;
@fragment fn fs(@builtin(position) p: vec4f) -> @location(0) vec4f {
  return vec4f(fract(p.x * exp(sin(cos(pair.a + pair.b)))));
}
)"}});
  const Draft after = rewritten("hoist", before);
  EXPECT_TRUE(haveSameImage(before, after));
  EXPECT_THAT(textOf(after, ".vert.wgsl"), Not(HasSubstr("Scaffold")));
}

TEST(Hoist, WritesWgslThatTintAccepts) {
  const Draft before = draftOf({{"test.wgsl", R"(@group(0) @binding(0) var<uniform> time: f32;
@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
  var tint = vec3f(0.1, 0.2, 0.3) + time;
  for (var i = 0; i < 16; i++) { tint = sin(tint.yzx * 1.7); }
  return vec4f(fract(tint * p.x), 1);
}
)"}});
  const Draft after = rewritten("hoist", before);
  EXPECT_TRUE(haveSameImage(before, after));
  EXPECT_LT(workOf(after), workOf(before) / 4);
  if (hasTint()) {
    EXPECT_EQ(tintErrors(std::array{textOf(after)})[0], "");
  }
}

}  // namespace
}  // namespace matiz::test
