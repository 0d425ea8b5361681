// What the written WGSL computes on a device, against values worked out on paper.

#include <numeric>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/frames/shared_device.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::wgsl {
namespace {

class Values : public test::DeviceTest {
 protected:
  void SetUp() override {
    if (test::sharedDevice(device::Backend::WebGpu) == nullptr) GTEST_SKIP() << "it needs WebGPU";
  }

  /// Word i of the uniform buffer holds the float i. `one` is 1, and unknown to compilers.
  static double valueOf(std::string_view expression, std::string_view declarations = "") {
    test::Sketch sketch({1, 1}, ir::TextureFormat::RGBA32Float);
    sketch.fill(expression, fmt::format("#define one (gl_FragCoord.x * 2.)\n{}", declarations));
    if (declarations.find("uniform") != std::string_view::npos) {
      std::vector<float> words(128);
      std::iota(words.begin(), words.end(), 0.0F);
      sketch.bindUniforms(sketch.addBuffer(words));
    }
    return test::reds(render(sketch.frame)).at(0);
  }
};

TEST_F(Values, OfWhatWgslLacks) {
  EXPECT_EQ(valueOf("mod(-1.5 * one, 2.)"), 0.5);
  EXPECT_EQ(valueOf("smoothstep(.25, 0., .0625 * one)"), 0.84375);
  EXPECT_EQ(valueOf("clamp(one, 3., 2.)"), 2);
  EXPECT_EQ(valueOf("float(isinf(1. / 0. * one)) + 2. * float(isnan(one))"), 1);
}

TEST_F(Values, OfInverses) {
  for (const std::string size : {"2", "3", "4"}) {
    const std::string declarations = fmt::format(
        "float f() {{ mat{0} m = mat{0}(mat4(2, 1, 5, 3, 7, 4, 1, 2, 1, 8, 3, 6, 4, 2, "
        "9, 1)) * one; return distance(inverse(m) * (m * vec{0}(vec4(1, 2, 3, 4))), "
        "vec{0}(vec4(1, 2, 3, 4))); }}",
        size);
    EXPECT_NEAR(valueOf("1. + f()", declarations), 1, 1e-4) << size;
  }
}

TEST_F(Values, OfStd140Uniforms) {
  // By word: a 0; m 4, 8; list 12, 16, 20; inner 24 (on 25) and 28 (on 29); after 32; w 36, 40.
  constexpr std::string_view kUniforms =
      "struct S { float x; bool on; }; uniform bool a; uniform mat2 m; uniform float list[3];"
      "uniform S inner[2]; uniform float after; uniform vec2 w[2];"
      "float last(float all[3]) { return all[2]; } float of(S s) { return s.on ? s.x : -1.; }";
  EXPECT_EQ(valueOf("a ? 1. : 2.", kUniforms), 2);
  EXPECT_EQ(valueOf("(m * vec2(0, 1)).y + 100. * m[int(one)].x", kUniforms), 809);
  EXPECT_EQ(valueOf("list[int(one)] + 100. * last(list)", kUniforms), 2016);
  EXPECT_EQ(valueOf("of(inner[int(one)])", kUniforms), 28);
  EXPECT_EQ(valueOf("after + 100. * w[1].y", kUniforms), 4132);
}

TEST_F(Values, OfConstantIntegersThatWrap) {
  EXPECT_EQ(valueOf("float((27u - 31u) >> 28) * one"), 15);
  EXPECT_EQ(valueOf("float((2147483647 + 2) >> 28) * one"), -8);
}

TEST_F(Values, OfStatementsThatWereRewritten) {
  EXPECT_EQ(valueOf("f()",
                    "float f() { vec4 q = vec4(1, 2, 3, 4) * one; q.wy = q.xw;"
                    "return dot(q, vec4(1000, 100, 10, 1)); }"),
            1431);
  EXPECT_EQ(valueOf("f()",
                    "float f() { float s = 0.; for (int i = 0; i < 3; i++) {"
                    "float t; t += one; s += t; } return s; }"),
            3);
  EXPECT_EQ(valueOf("f()",
                    "float s = 1.; float g() { return s *= 2.; }"
                    "float f() { return s + 10. * g() + 100. * g(); }"),
            421);
  std::string chain = "float f(int k) { float r = -1.;";
  for (int i = 0; i < 140; ++i) chain += fmt::format("if (k <= {0}) r = {0}.; else ", i);
  EXPECT_EQ(
      valueOf("f(int(one)) + f(int(one) * 120) + f(int(one) * 200)", chain + "r = .5; return r; }"),
      121.5);
}

}  // namespace
}  // namespace matiz::wgsl
