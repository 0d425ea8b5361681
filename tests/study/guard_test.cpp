#include "study/guard.hpp"

#include <gmock/gmock.h>

#include "study/diagnose.hpp"
#include "study/render.hpp"
#include "support/errors.hpp"
#include "support/frames/shader_scene.hpp"
#include "support/frames/shared_device.hpp"
#include "support/frames/sketch.hpp"
#include "wgsl/reader.hpp"

namespace matiz::study {
namespace {

using test::mainImage;
using test::sceneOf;
using testing::StartsWith;

/// A fault in the guard must not hang a real GPU, so these run only where the driver cuts loops.
class Guard : public test::DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped() && !device().info().software) GTEST_SKIP() << "needs a software driver";
  }

  static std::string errorOf(const frame::Frame& frame, const Options& options = {}) {
    return test::errorFrom([&] { study::render(device(), frame, options); });
  }
};

TEST_F(Guard, NamesTheEndlessLoopAndNotTheOnesInOrAfterIt) {
  const std::string body =
      "\nwhile (p.x > 0.) {\n for (int i = 0; i < 50; i++) p.y++; }"
      "\nfor (int i = 0; i < 9; i++) p.y++; color = p.xyxy;";
  EXPECT_THAT(errorOf(sceneOf(mainImage(body)).frame),
              StartsWith("test.glsl:2:1: error: this loop did not end"));
}

TEST_F(Guard, FindsOneEndlessPixelThatThenDiscards) {
  const std::string body = "\nwhile (p == vec2(7.5, 30.5)) color++; if (p.x > 0.) discard;";
  EXPECT_THAT(errorOf(sceneOf(mainImage(body)).frame), StartsWith("test.glsl:2:1:"));
}

TEST_F(Guard, FindsALoopThatOnlyAReturnCouldLeave) {
  const std::string function = "float f(float x) {\nfor (;;) { if (x < 0.) return x; x++; } }";
  EXPECT_THAT(errorOf(sceneOf(mainImage("color = vec4(f(p.x));", function)).frame),
              StartsWith("test.glsl:2:1:"));
}

TEST_F(Guard, FindsAnEndlessLoopInOneVertex) {
  test::Sketch sketch({8, 8});
  sketch.addDraw("out vec4 o; void main() { o = vec4(1); }",
                 "void main() { float x = 9.; while (gl_VertexID == 1) x++; gl_Position = vec4(x, "
                 "x, x, 1); }");
  EXPECT_THAT(errorOf(sketch.frame), testing::HasSubstr("this loop did not end"));
}

TEST_F(Guard, FindsAnEndlessLoopInAKernel) {
  if (test::sharedDevice(device::Backend::WebGpu) == nullptr) GTEST_SKIP() << "it needs WebGPU";
  const SourceFile file{
      "test.wgsl",
      "@group(0) @binding(0) var<storage, read_write> b: array<f32>;"
      "@compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {"
      "\nwhile (id.x == 3) { b[id.x] += 1; } }"};
  const scene::Scene scene =
      scene::makeScene({.name = "test", .module = wgsl::read({&file, 1})}, {.size = {{8, 8}}});
  EXPECT_THAT(test::errorFrom([&] { requireLoopsEnd(device(), scene.frame, {}); }),
              StartsWith("test.wgsl:2:1:"));
}

TEST_F(Guard, LetsALongLoopRunUnlessItPassesTheLimit) {
  const frame::Frame frame =
      sceneOf(
          mainImage("float n = 0.; while (n < 5000. + p.x * 0.1) n++; color = vec4(n / 10000.);"),
          {}, {4, 4})
          .frame;
  EXPECT_NEAR(study::render(device(), frame).at(0, 0)[0], 0.5, 0.01);
  EXPECT_THAT(errorOf(frame, {.loopLimit = 4999}), testing::HasSubstr("within 4999 rounds"));
}

TEST_F(Guard, LeavesOutAVariantThatWouldNeverEnd) {
  // Only the second texel ends the loop, and a smaller texture does not have it.
  test::Sketch sketch({8, 8});
  sketch.addDraw(
      "uniform sampler2D t; out vec4 o;"
      "void main() { for (int i = 0; texelFetch(t, ivec2(i & 3, 0), 0).r < .5; i++) o++; }");
  sketch.bindTexture("t", {sketch.addTexture(ir::TextureFormat::R8Unorm, {4, 1}, {0, 1, 0, 0})});
  const PassDiagnosis pass = diagnose(device(), {sketch.frame}).passes[0];
  const auto fewer = std::ranges::find(pass.experiments, variant::Experiment::FewerTexels,
                                       &ExperimentResult::experiment);
  EXPECT_FALSE(fewer->ratio);
  EXPECT_THAT(fewer->reason, testing::HasSubstr("endless"));
  EXPECT_EQ(pass.verdict, Verdict::Inconclusive);
}

}  // namespace
}  // namespace matiz::study
