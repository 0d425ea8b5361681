#include <algorithm>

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

}  // namespace
}  // namespace matiz::cli
