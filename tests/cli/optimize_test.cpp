#include "cli/program.hpp"

namespace matiz::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Optimize : public ProgramTest {
 protected:
  Optimize() { folder.write("in/my loop.glsl", kLoop); }

  std::string pictureOf(const std::string& input) {
    const Result result = run({"render", input, "--backend", "sim", "--size", "24x16", "--time",
                               "9", "-o", "picture.png"});
    EXPECT_EQ(result.exitCode, 0) << result.err;
    return folder.read("picture.png");
  }

  static constexpr const char* kLoop = R"(void mainImage(out vec4 color, vec2 p) {
  vec3 tint = vec3(0.1, 0.2, 0.3) + iTime;
  for (int i = 0; i < 400; ++i) tint = sin(tint.yzx * 0.9) + 0.5 * cos(tint);
  color = vec4(tint * step(0.5, p.x / iResolution.x), 1);
}
)";
};

TEST_F(Optimize, WritesAPairThatRunsAtOtherTimesAndSizes) {
  const Result result = run({"optimize", "in/my loop.glsl", "--backend", "sim", "--size", "64x64",
                             "-o", "out", "--json"});
  ASSERT_EQ(result.exitCode, 0) << result.err;
  const nlohmann::json rewrite = result.json()["rewrites"][0];
  EXPECT_EQ(rewrite["kind"], "hoist");
  ASSERT_EQ(rewrite["accepted"], true) << rewrite["reason"];
  EXPECT_THAT(folder.list("out"),
              ElementsAre("my loop.diff", "my loop.frag", "my loop.vert", "scene.toml"));
  EXPECT_EQ(folder.read("in/my loop.glsl"), kLoop);
  EXPECT_EQ(pictureOf("out/scene.toml"), pictureOf("in/my loop.glsl"));
}

TEST_F(Optimize, SaysThatNothingHelps) {
  const Result result = run({"optimize", "good.glsl", "--backend", "sim", "--size", "8x8",
                             "--fixed", "iTim", "-o", "out"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, HasSubstr("did you mean 'iTime'"));
  folder.write("in/plain.glsl", "void mainImage(out vec4 c, vec2 p) { c = sin(p.xyxy); }");
  EXPECT_THAT(
      run({"optimize", "in/plain.glsl", "--backend", "sim", "--size", "8x8", "-o", "out"}).out,
      HasSubstr("Nothing helps here"));
}

TEST_F(Optimize, NeverWritesIntoTheInputsFolder) {
  EXPECT_EQ(run({"optimize", "in/my loop.glsl", "--backend", "sim", "-o", "in"}).exitCode, 2);
  EXPECT_THAT(folder.list("in"), ElementsAre("my loop.glsl"));
}

TEST_F(Optimize, GivesAModelASceneFile) {
  folder.write("in/one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  ASSERT_EQ(
      run({"optimize", "in/one.obj", "--backend", "sim", "--size", "8x8", "-o", "out"}).exitCode,
      0);
  EXPECT_EQ(pictureOf("out/scene.toml"), pictureOf("in/one.obj"));
}

}  // namespace
}  // namespace matiz::cli
