#include "analysis/frequency.hpp"

#include <gtest/gtest.h>

#include "glsl/reader.hpp"
#include "ir/walk.hpp"

namespace matiz::analysis {
namespace {

/// The Fact of the argument of the one `tan` in a fragment shader.
struct Marked {
  explicit Marked(const std::string& body, const std::string& before = "",
                  const FrequencyOptions& options = {}) {
    const glsl::StageSource stage{
        {"test.glsl",
         "uniform float u; uniform int n; uniform mat4 m; uniform sampler2D t; in vec4 v;"
         "centroid in float c; flat in float f; out vec4 o;" +
             before + "void main() {" + body + "}"},
        ir::Stage::Fragment};
    module = glsl::read({&stage, 1}).module;
    const Frequencies frequencies(module, module.entryPoints[0], options);
    ir::walkReachable(module, module.entryPoints[0].function, [&](ir::ValueId id) {
      if (module[id].op == ir::Op::Tan) fact = frequencies.of(module[id].operands[0]);
    });
  }

  ir::Module module;
  Fact fact;
};

Frequency markOf(const std::string& body, const std::string& before = "") {
  return Marked(body, before).fact.frequency;
}

TEST(Frequency, OfExpressions) {
  using enum Frequency;
  const std::pair<const char*, Frequency> cases[] = {
      {"sin(2.)", Constant},
      {"sin(u) * 2.", Uniform},
      {"texture(t, vec2(u))", Uniform},
      {"m * v / u + 1.", Affine},
      {"mix(u, 2., v.x)", Affine},
      {"dot(v, m[n])", Affine},
      {"vec2(v.x, u).y", Uniform},
      {"v.x * v.y", Varying},
      {"u / v.x", Varying},
      {"normalize(v)", Varying},
      {"max(v.x, 0.)", Varying},
      {"v.x + c", Varying},
      {"f", Varying},
      {"gl_FragCoord.x", Varying},
      {"texture(t, v.xy)", Varying},
  };
  for (const auto& [text, frequency] : cases) {
    EXPECT_EQ(markOf("tan(" + std::string(text) + ");"), frequency) << text;
  }
  EXPECT_EQ(Marked("tan(gl_FragCoord.x + v.x);", "", {.hasConstantW = true}).fact.frequency,
            Affine);
}

TEST(Frequency, FollowsStoresAndBranches) {
  using enum Frequency;
  EXPECT_EQ(markOf("float a = v.x * v.y; a = u; tan(a);"), Uniform);
  EXPECT_EQ(markOf("vec2 a = vec2(u); a.x = f; tan(a.y);"), Uniform);
  EXPECT_EQ(markOf("float a = 1.; if (u > 0.) a = 2.; tan(a);"), Uniform);
  EXPECT_EQ(markOf("float a = 1.; if (u > 0.) a = v.x; tan(a);"), Affine);
  EXPECT_EQ(markOf("float a = 1.; if (v.x > 0.) a = 2.; tan(a);"), Varying);
  EXPECT_EQ(markOf("float a = 1.; if (v.x > 0.) { a = u; tan(a); }"), Uniform);
  EXPECT_EQ(markOf("float a = u; if (v.x > 0.) { a = f; return; } tan(a);"), Uniform);
  EXPECT_EQ(markOf("float a[20]; a[int(f)] = 1.; tan(a[0]);"), Varying);
}

TEST(Frequency, FollowsLoops) {
  using enum Frequency;
  const std::string loop = "float a = 0., b = 0.; for (int i = 0; i < n; ++i) ";
  EXPECT_EQ(markOf(loop + "a += 1.; tan(a);"), Uniform);
  EXPECT_EQ(markOf("if (f > 0.) {" + loop + "a += 1.; tan(a); }"), Uniform);
  EXPECT_EQ(markOf(loop + "{ a = b; b = f; } tan(a);"), Varying);
  EXPECT_EQ(markOf(loop + "{ if (f > a) break; a += 1.; } tan(a);"), Varying);
  EXPECT_EQ(markOf(loop + "{ if (f > a) break; a += u; tan(a); }"), Uniform);
  EXPECT_EQ(markOf(loop + "{ if (f > b) continue; a += u; tan(a); }"), Varying);
  EXPECT_EQ(Marked(loop + "{ a += u; tan(a); }").fact.loops, 1U);
  EXPECT_EQ(Marked(loop + "{ a += u; tan(u); }").fact.loops, 0U);
}

TEST(Frequency, FollowsCallsAndGlobals) {
  using enum Frequency;
  const std::string twice = "float twice(float x) { return x * 2.; }";
  EXPECT_EQ(markOf("twice(f); tan(twice(u));", twice), Uniform);
  EXPECT_EQ(markOf("g = u; map(f);", "float g; float map(float x) { return x + tan(g); }"),
            Uniform);
  EXPECT_EQ(markOf("float a = f; set(a); tan(a);", "void set(out float x) { x = u; }"), Uniform);
  const std::string first =
      "float first(float x) { for (float i = 0.; i < 9.; ++i) if (i > x) return i; return 0.; }";
  EXPECT_EQ(markOf("tan(first(u));", first), Uniform);
  EXPECT_EQ(markOf("tan(first(f));", first), Varying);
}

TEST(Frequency, KeepsTheCause) {
  const Marked lit("vec4 a = normalize(m * v); tan(a.x * u);");
  EXPECT_EQ(lit.module[lit.fact.cause].op, ir::Op::Normalize);
  const Marked chosen("float a = 1.; if (v.x > 0.) a = 2.; tan(a);");
  EXPECT_EQ(chosen.module[chosen.fact.cause].op, ir::Op::If);
}

}  // namespace
}  // namespace matiz::analysis
