#include <algorithm>

#include "support/errors.hpp"
#include "support/module_test.hpp"
#include "translate.hpp"

namespace matiz::wgsl {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The statements that `body` becomes, in a function with a few parameters.
std::string statements(const std::string& body, const std::string& declarations = "") {
  const std::string text = translate(declarations + "void f(float x, vec3 p, int k) {" + body +
                                     "} void main() { f(v.x, v.xyz, n.x); }")
                               .text;
  const size_t start = text.find('\n', text.find("fn f("));
  return text.substr(start, text.find("\n}\n", start) - start);
}

TEST(Writer, WritesAWholeShaderAsAPersonWould) {
  EXPECT_EQ(translate("uniform float gain; uniform sampler2D unused; const float HALF = .5;"
                      "float never() { return 1.; } float twice(float x) { x *= 2.; return x; }"
                      "void main() { colour = v * twice(gain) + HALF; }")
                .text,
            R"(struct Uniforms {
  gain: f32,
}

struct FragmentInput {
  @location(0) v: vec4f,
}

struct FragmentOutput {
  @location(0) colour: vec4f,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;

const HALF: f32 = 0.5;

fn twice(x_in: f32) -> f32 {
  var x = x_in;
  x *= 2.0;
  return x;
}

@fragment
fn fragmentMain(in: FragmentInput) -> FragmentOutput {
  var out: FragmentOutput;
  out.colour = in.v * twice(uniforms.gain) + HALF;
  return out;
}
)");
}

TEST(Writer, KeepsTheShapeOfLoops) {
  EXPECT_EQ(statements("float s = 0.;"
                       "for (int i = 0; i < k; i++) { float t; if (s > x) continue; s += t; }"
                       "for (int i = k; i > 0; i -= 2) s /= 2.;"
                       "while (s < x) s++;"
                       "do { s--; } while (s > x);"),
            R"(
  var s = 0.0;
  for (var i = 0; i < k; i++) {
    var t = 0.0;
    if s > x {
      continue;
    }
    s += t;
  }
  for (var i = k; i > 0; i -= 2) {
    s /= 2.0;
  }
  while s < x {
    s += 1.0;
  }
  loop {
    s -= 1.0;
    continuing {
      break if !(s > x);
    }
  })");
}

TEST(Writer, SelectsOnlyWhatIsCheap) {
  EXPECT_EQ(statements("float a = x > 0. && (k < 1 || k > 5) ? x * 2. : 1.;"
                       "float b = k == 0 ? pow(x, a) : k == 1 ? p[k] : 0.;"),
            R"(
  let a = select(1.0, x * 2.0, x > 0.0 && (k < 1 || k > 5));
  var b: f32;
  if k == 0 {
    b = pow(x, a);
  } else if k == 1 {
    b = p[k];
  } else {
    b = 0.0;
  })");
}

TEST(Writer, UsesFewParenthesesAndSpreads) {
  EXPECT_EQ(statements("vec3 q = mix(p, (p * x) + 1., x) - (p - (x * x));"
                       "q.xy = p.zz; q.zx = p.xy; q.y *= x + 1.;"
                       "int m = (k & 3) | (k << 1) + 1;"),
            R"(
  var q = mix(p, p * x + 1.0, x) - (p - x * x);
  q = vec3f(p.zz, q.z);
  q = vec3f(q.y, p.xy).zxy;
  q.y *= x + 1.0;
  let m = (k & 3) | ((k << 1u) + 1);)");
}

TEST(Writer, KeepsLiteralsFromComputingInSixtyFourBits) {
  EXPECT_EQ(statements("float a = 1. / 3. * x, b = (16777216. + 1. - 16777216.) * x;"), R"(
  let a = 1.0 / 3.0 * x;
  let b = (16777216.0f + 1.0 - 16777216.0) * x;)");
}

TEST(Writer, RenamesOnlyWhereItMust) {
  EXPECT_EQ(statements("float target = g(x) + g(p), step = 1., length = distance(p, p);"
                       "float select = x > 0. ? 1. : 2.; if (k > 0) { float step = 2.; }",
                       "float g(float a) { return a; } float g(vec3 a) { return step(a.x, a.y); }"),
            R"(
  let target_ = g(x) + g_1(p);
  let step = 1.0;
  let length = distance(p, p);
  let select_ = select(2.0, 1.0, x > 0.0);
  if k > 0 {
    let step = 2.0;
  })");
}

TEST(Writer, TurnsOffTheUniformityCheckOnlyWhereItMayFail) {
  const std::string slope = "float slope() { return dFdx(v.x); }";
  EXPECT_THAT(translate(slope + "void main() { colour.x = slope(); }").text,
              Not(HasSubstr("diagnostic")));
  EXPECT_THAT(translate(slope + "void main() { if (v.y > 0.) return; colour.x = slope(); }").text,
              HasSubstr("diagnostic(off, derivative_uniformity);"));
}

TEST(Writer, RefusesNestingThatNoBrowserTakes) {
  std::string nested;
  for (int i = 0; i < 70; ++i) nested += "if (x > 0.) ";
  EXPECT_THAT(test::errorFrom([&] { statements(nested + "discard;"); }),
              HasSubstr("nests statements deeper than WGSL allows"));
}

TEST(Writer, ReflectsNamesAndOffsets) {
  const Reflection reflection =
      translate(
          "struct L { float a; bool filter_, target; }; uniform L self[2];"
          "uniform Block { mat2 m; }; uniform sampler2D unused;"
          "void main() { colour = vec4(self[1].target, m[1], n.x); }")
          .reflection;
  ASSERT_EQ(reflection.resources.size(), 2);
  const Reflection::Field& field = reflection.resources[0].fields.back();
  EXPECT_EQ(field.name, "self[1].target");
  EXPECT_EQ(field.writtenName, "self_[1].target_");
  EXPECT_EQ(field.type, "bool");
  EXPECT_EQ(field.offset, 24);
  EXPECT_EQ(reflection.resources[1].name, "Block");
  EXPECT_EQ(reflection.resources[1].writtenName, "block");
  EXPECT_EQ(reflection.resources[1].fields.at(0).matrixStride, 16);
  ASSERT_EQ(reflection.entryPoints[0].inputs.size(), 1);
  EXPECT_EQ(reflection.entryPoints[0].inputs[0].name, "n");
}

class WriterOfGraphs : public ir::ModuleTest {};

TEST_F(WriterOfGraphs, BreaksUpALongChainOfValues) {
  ir::ValueId value = unknown(ir::kFloat);
  for (int i = 0; i < 100'000; ++i) value = b.op(ir::Op::Sin, {value});
  b.let("last", value);
  const std::string text = write(module).text;
  EXPECT_EQ(std::ranges::count(text, '('), 100'001);
  EXPECT_GT(std::ranges::count(text, '\n'), 100'000 / 64);
}

}  // namespace
}  // namespace matiz::wgsl
