#include <algorithm>

#include <fmt/core.h>

#include "cli/program.hpp"

namespace matiz::cli {
namespace {

class Backends : public ProgramTest {
 protected:
  void SetUp() override {
    static const bool hasBoth = run({"devices", "--backend", "webgpu"}).exitCode == 0 &&
                                run({"devices", "--backend", "gles"}).exitCode == 0;
    if (!hasBoth) GTEST_SKIP() << "a back end has no device";
  }

  Result render(const std::string& backend) {
    return run({"render", "good.glsl", "--size", "4x2", "-o", backend + ".png", "--json",
                "--backend", backend});
  }
};

TEST_F(Backends, AutoTakesTheFirstThatIsListed) {
  const nlohmann::json devices = run({"devices", "--json"}).json().at("devices");
  const auto rank = [](const nlohmann::json& device) {
    return std::pair{device.at("software").get<bool>(), device.at("backend") == "gles"};
  };
  EXPECT_TRUE(std::ranges::is_sorted(devices, {}, rank)) << devices;
  EXPECT_EQ(render("auto").json().at("device"), devices.at(0));
}

TEST_F(Backends, AutoFallsBackToGlesQuietly) {
  hideWebGpu();
  const Result result = render("auto");
  EXPECT_EQ(result.json().at("device").at("backend"), "gles");
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(render("webgpu").exitCode, 3);
}

TEST_F(Backends, WebGpuNeedsNoGles) {
  hideGles();
  EXPECT_EQ(render("auto").json().at("device").at("backend"), "webgpu");
  const Result result = render("gles");
  EXPECT_EQ(result.exitCode, 3);
  EXPECT_THAT(result.err, testing::HasSubstr("apt install libegl1"));
}

TEST_F(Backends, GlesTimesAndDiagnoses) {
  for (const char* command : {"profile", "diagnose"}) {
    const nlohmann::json json =
        run({command, "good.glsl", "--size", "64x64", "--backend", "gles", "--json"}).json();
    EXPECT_EQ(json.at("device").at("backend"), "gles");
    EXPECT_GT(json.at("passes").at(0).at("time_ms"), 0);
  }
}

class Llvmpipe : public ProgramTest {
 protected:
  void SetUp() override {
    if (run({"devices"}).out.find("llvmpipe") == std::string::npos) GTEST_SKIP() << "no llvmpipe";
  }

  /// Pixel i takes exit i, which is on line i + 2.
  Result renderExits(int count, const std::string& option, const std::string& output) {
    std::string text = "float f(float x) {\n";
    for (int i = 1; i <= count; ++i) text += fmt::format("if (x < {0}.) return {0}.;\n", i);
    folder.write("exits.glsl",
                 text +
                     "return 0.; }\n"
                     "void mainImage(out vec4 c, vec2 p) { c = vec4(f(p.x) / 255.); }");
    return run({"render", "exits.glsl", "--size", "128x1", option, "-o", output});
  }
};

TEST_F(Llvmpipe, IsRightUpToTheDepthThatItIsWarnedOf) {
  EXPECT_EQ(renderExits(79, "--device=llvmpipe", "a.png").err, "");
  renderExits(79, "--backend=sim", "b.png");
  EXPECT_EQ(folder.read("a.png"), folder.read("b.png"));

  const Result deeper = renderExits(80, "--device=llvmpipe", "a.png");
  EXPECT_EQ(deeper.exitCode, 0);
  EXPECT_THAT(deeper.err, testing::StartsWith("exits.glsl:81:1: warning: 80 conditions"));
  EXPECT_EQ(renderExits(80, "--backend=sim", "b.png").err, "");
}

}  // namespace
}  // namespace matiz::cli
