#include "optimize/rewriting.hpp"

namespace matiz::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kHeavy = R"(vec3 heavy(vec2 p, float k) {
  vec3 v = vec3(p * 0.01, k);
  for (int i = 0; i < 8; ++i) v = sin(v.yzx * 1.1 + k);
  return v;
}
)";
const std::string kCircle = "  bool inside = distance(p, vec2(64)) < 50.0;\n";

/// The share of the work that is left.
double branched(const std::string& body) {
  const Draft before = draftOfMainImage(body, kHeavy);
  const Draft after = rewritten("branch", before);
  EXPECT_TRUE(haveSameImage(before, after));
  return workOf(after) / workOf(before);
}

TEST(Branch, TakesTheArmsOfASelectWithTheirStatementsAndComments) {
  const Draft before = draftOfMainImage(R"(  // The sky.
  vec3 a = heavy(p, 1.0);
  vec3 b = vec3(p.y * 0.01);
  for (int i = 0; i < 8; ++i) b = cos(b.zxy);  // The ground.
)" + kCircle + "  color = vec4(inside ? a : b, 1);\n",
                                        kHeavy);
  const Draft after = rewritten("branch", before);
  EXPECT_THAT(textOf(after), HasSubstr(kCircle + R"(  vec3 chosen = vec3(0);
  if (inside) {
    // The sky.
    vec3 a = heavy(p, 1.0);
    chosen = a;
  } else {
    vec3 b = vec3(p.y * 0.01);
    for (int i = 0; i < 8; ++i) b = cos(b.zxy);  // The ground.
    chosen = b;
  }
  color = vec4(chosen, 1);
)"));
  EXPECT_TRUE(haveSameImage(before, after));
  EXPECT_LT(workOf(after), 0.7 * workOf(before));
}

TEST(Branch, GuardsMixesAndProducts) {
  EXPECT_LT(branched(kCircle + "color.rgb = mix(heavy(p, 1.), heavy(p, 2.), bvec3(inside));"), 0.7);
  EXPECT_LT(branched("color.rgb = mix(heavy(p, 1.), heavy(p, 2.), smoothstep(60., 68., p.x));"),
            0.7);
  EXPECT_LT(
      branched("float lit = max(p.x - 96., 0.) / 32.; lit *= heavy(p, 1.).x; color = vec4(lit);"),
      0.4);
  EXPECT_LT(branched("color.rgb = step(96., p.y) * vec3(1, .5, 0) * heavy(p, 1.);"), 0.4);
  EXPECT_LT(branched("color = vec4(0); if (p.y > 1.) color.rgb = step(96., p.y) * heavy(p, 1.); "
                     "else color.r = 1.;"),
            0.4);
}

TEST(Branch, RewritesWgslsSelect) {
  const Draft before = draftOf({{"test.wgsl", R"(fn heavy(p: vec2f) -> vec4f {
  var v = p.xyxy * 0.1;
  for (var i = 0; i < 8; i++) { v = sin(v.yzwx * 1.1); }
  return v;
}
@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
  let a = heavy(p.xy);
  return select(a, heavy(p.yx), p.y < 16);
}
)"}});
  const Draft after = rewritten("branch", before);
  EXPECT_TRUE(haveSameImage(before, after));
  EXPECT_LT(workOf(after), 0.55 * workOf(before));
}

TEST(Branch, LeavesWorkThatCannotMove) {
  for (const char* body : {
           // It is needed afterwards.
           "vec3 a = heavy(p, 1.); color.rgb = (p.x > 9. ? a : vec3(0)) + a;",
           // Its input changes on the way.
           "vec3 a = heavy(p, 1.); p = p.yx; color.rgb = p.x > 9. ? a : vec3(0);",
           // The condition needs it.
           "vec3 a = heavy(p, 1.); color.rgb = a.x > 0. ? a : vec3(0);",
           // It has another effect.
           "vec3 a = heavy(p, color.a = 1.); color.rgb = p.x > 9. ? a : vec3(0);",
           // A name would come to mean something else.
           "vec3 a = heavy(p, iTime); float iTime = 2.; color.rgb = p.x > iTime ? a : vec3(0);",
           // The weight is never exactly 0 or 1.
           "color.rgb = mix(heavy(p, 1.), heavy(p, 2.), sin(p.x));",
       }) {
    EXPECT_EQ(refusalOf("branch", draftOfMainImage(body, kHeavy)), "") << body;
  }
}

TEST(Branch, KeepsDerivativesOutOfDivergentFlow) {
  const auto withGate = [](const std::string& gate) {
    return draftOfMainImage("color.rgb = " + gate + " * heavy(fwidth(p * p), 1.);", kHeavy);
  };
  EXPECT_THAT(refusalOf("branch", withGate("step(96., p.y)")), HasSubstr("derivatives"));
  const Draft uniform = withGate("step(0., iTime)");
  EXPECT_TRUE(haveSameImage(uniform, rewritten("branch", uniform)));
}

const std::string kNoise = "  float n = fract(p.x * 0.618 + p.y * 0.414);\n  color = vec4(0.2);\n";

TEST(Select, ReplacesSmallDivergentBranches) {
  const Draft before = draftOfMainImage(kNoise + R"(  if (n < 0.5) color.r = 1.0; else color.r = n;
  if (color.r > 0.9) {
    color.r = 0.0;
    color.gb *= n + 1.0;
  }
)");
  const Draft after = rewritten("select", before);
  EXPECT_THAT(textOf(after), HasSubstr(R"(  color.r = mix(n, 1.0, n < 0.5);
  bool isTaken = color.r > 0.9;
  color.r = mix(color.r, 0.0, isTaken);
  color.gb = mix(color.gb, color.gb * (n + 1.0), bvec2(isTaken));
)"));
  EXPECT_TRUE(haveSameImage(before, after));
}

TEST(Select, KeepsTypesAndElseInWgsl) {
  const Draft before = draftOf({{"test.wgsl", R"(
@fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {
  var k = 0u;
  if p.y < 1 { return vec4f(); } else if fract(p.x * 0.618) > 0.5 { k = 1; } else { k = 2; }
  return vec4f(f32(k) / 2);
}
)"}});
  const Draft after = rewritten("select", before);
  EXPECT_THAT(textOf(after), HasSubstr("k = select(u32(2), u32(1), "));
  EXPECT_TRUE(haveSameImage(before, after));
}

TEST(Select, LeavesCoherentAndHeavyBranchesAlone) {
  EXPECT_EQ(refusalOf("select", draftOfMainImage(kNoise + "if (p.x < 64.) color.r = 1.;")), "");
  EXPECT_EQ(
      refusalOf(
          "select",
          draftOfMainImage(
              kCircle + "if (inside) color.rgb = heavy(p, 1.); else color.rgb = heavy(p, 2.);",
              kHeavy),
          {.proposesAll = true}),
      "");
}

TEST(Select, LeavesAGuardedNormalizeAlone) {
  const Draft before = draftOfMainImage(
      "vec2 v = floor(fract(p * 0.618) + 0.5), u = vec2(1, 0);\n"
      "if (dot(v, v) > 0.0) u = normalize(v);\ncolor = u.xyxy;");
  EXPECT_THAT(refusalOf("select", before), HasSubstr("'normalize(v)' may be undefined"));
}

TEST(SoftEdge, ChangesOnlyPixelsAtTheEdge) {
  const Draft before = draftOfMainImage(
      "  color = vec4(0);\n  if (distance(p, vec2(64)) < 50.0) color = vec4(1);\n");
  const Draft after = rewritten("smoothstep", before, {.proposesAll = true});
  EXPECT_THAT(textOf(after), Not(HasSubstr("if (")));
  // The outline is 314 pixels long, and up to 1.4 wide.
  const double changed = (1 - matchingShare(before.frame(), after.frame())) * 128 * 128;
  EXPECT_THAT(changed, testing::AllOf(testing::Gt(300), testing::Lt(440)));
}

}  // namespace
}  // namespace matiz::test
