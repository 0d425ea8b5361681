#include <filesystem>

#include "cli/program.hpp"

namespace matiz::cli {
namespace {

using testing::HasSubstr;

class CountCommand : public ProgramTest {
 protected:
  CountCommand() {
    hideWebGpu();
    hideGles();
  }
};

TEST_F(CountCommand, NeedsNoDriver) {
  const nlohmann::json json =
      run({"count", "good.glsl", "--size", "16x8", "--wave", "8", "--profile", "phone", "--json"})
          .json();
  EXPECT_FALSE(json.contains("device"));
  EXPECT_EQ(json.at("profile").at("name"), "phone");
  EXPECT_EQ(json.at("profile").at("wave_lanes"), 8);
  const nlohmann::json& pass = json.at("passes").at(0);
  EXPECT_EQ(pass.at("triangles"), 1);
  EXPECT_EQ(pass.at("vertex_invocations"), 3);
  EXPECT_EQ(pass.at("fragments"), 128);
  EXPECT_EQ(pass.at("quads"), 32);
  EXPECT_EQ(pass.at("helper_lanes"), 0);
  EXPECT_EQ(pass.at("overdraw"), 1);
  EXPECT_EQ(pass.at("bytes_requested"), 512);
  EXPECT_THAT(pass.at("hazards"), testing::IsEmpty());
}

TEST_F(CountCommand, WarmsUpASceneFileWithNoDriver) {
  const std::string scene = std::filesystem::absolute("examples/shadertoy/scene.toml").string();
  const Result result = run({"count", scene, "--size", "16x8", "--json"});
  EXPECT_EQ(result.exitCode, 0) << result.err;
  EXPECT_EQ(result.json().at("passes").size(), 2);
}

TEST_F(CountCommand, WritesMapsAndAnnotates) {
  const Result result =
      run({"count", "good.glsl", "--size", "8x8", "--maps", "maps", "--annotate"});
  EXPECT_THAT(result.out, HasSubstr("1  void mainImage"));
  EXPECT_THAT(folder.list("maps"),
              testing::ElementsAre("cost.png", "divergence.png", "edges.png", "hazards.png",
                                   "helpers.png", "overdraw.png"));
}

TEST_F(CountCommand, GivesUpAtTheTimeoutAndSoDoesCheck) {
  folder.write(
      "spin.glsl",
      "void mainImage(out vec4 c, vec2 p) {\n  while (p.x > 0.) p.y++;\n  c = p.xyxy;\n}\n");
  for (const char* command : {"count", "check"}) {
    const Result result = run(
        {command, "spin.glsl", "--size", "8x8", "--step-limit", "4000000000", "--timeout", "0.2"});
    EXPECT_EQ(result.exitCode, 3);
    EXPECT_THAT(result.err, HasSubstr("the simulator made no progress for 0.2 s"));
  }
}

TEST_F(CountCommand, StopsAnEndlessLoopAtItsLine) {
  folder.write(
      "spin.glsl",
      "void mainImage(out vec4 c, vec2 p) {\n  while (p.x > 0.) p.y++;\n  c = p.xyxy;\n}\n");
  const Result result = run({"count", "spin.glsl", "--size", "8x8", "--step-limit", "5000"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err,
              testing::AllOf(testing::StartsWith("spin.glsl:2:"), HasSubstr("5000 steps")));
}

TEST_F(CountCommand, RefusesBadOptions) {
  EXPECT_EQ(run({"count", "good.glsl", "--wave", "48"}).exitCode, 2);
  EXPECT_THAT(run({"count", "good.glsl", "--profile", "good.glsl"}).err, HasSubstr("parse error"));
  EXPECT_THAT(run({"devices", "-o", "gpu.json"}).err, HasSubstr("--calibrate"));
}

}  // namespace
}  // namespace matiz::cli
