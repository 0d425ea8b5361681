#include <array>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

#include "cli/program.hpp"
#include "scene/image_file.hpp"

namespace matiz::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Returns once nothing has the other end open.
std::string readToEnd(int descriptor) {
  std::string text;
  std::array<char, 256> chunk{};
  for (ssize_t size = 0; (size = read(descriptor, chunk.data(), chunk.size())) > 0;) {
    text.append(chunk.data(), size);
  }
  close(descriptor);
  return text;
}

class OnDevice : public ProgramTest {
 protected:
  void SetUp() override {
    if (!hasDevice()) GTEST_SKIP() << "no device";
  }

  std::string runOnTerminal(const Arguments& arguments) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    EXPECT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    // The program inherits this, so that the terminal is open from before it starts.
    const int held = open(ptsname(terminal), O_WRONLY | O_NOCTTY);
    const int process = start(arguments, {}, ptsname(terminal));
    close(held);
    std::string text = readToEnd(terminal);
    EXPECT_EQ(finish(process).exitCode, 0);
    return text;
  }
};

TEST_F(OnDevice, RendersAnUprightPicture) {
  ASSERT_EQ(run({"render", "good.glsl", "--size", "4x2", "--time", "-0.75", "--format",
                 "rgba32float", "-o", "a.exr"})
                .exitCode,
            0);
  EXPECT_THAT(scene::readImage(folder.path("a.exr")).at(0, 0), ElementsAre(0.125, 0.75, 0.25, 1));
}

TEST_F(OnDevice, RendersAFolderIntoAFolder) {
  const Result result = run({"render", ".", "--size", "4x2", "-o", "out"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(folder.list("out"), ElementsAre("good.png"));
  EXPECT_EQ(scene::readImage(folder.path("out/good.png")).size, (frame::Extent{4, 2}));
}

TEST_F(OnDevice, ProfileNamesTheDeviceAndWhatItAssumed) {
  const nlohmann::json json = run({"profile", "good.glsl", "--json"}).json();
  EXPECT_EQ(json.at("schema"), 1);
  EXPECT_EQ(json.at("device").at("backend"), hasWebGpu() ? "webgpu" : "gles");
  const char* size = json.at("device").at("software").get<bool>() ? "640x360" : "1920x1080";
  EXPECT_EQ(json.at("assumed").at(0),
            nlohmann::json({{"name", "size"}, {"value", size}, {"option", "--size WxH"}}));
  EXPECT_EQ(json.at("passes").at(0).at("name"), "good");
  EXPECT_GT(json.at("passes").at(0).at("time_ms"), 0);
}

TEST_F(OnDevice, DiagnoseEmitsSwitchableWgsl) {
  const Result result =
      run({"diagnose", "good.glsl", "--size", "64x64", "--emit", "out", "--json"});
  EXPECT_TRUE(result.json().at("passes").at(0).at("verdict").is_string());
  EXPECT_THAT(folder.read("out/good.wgsl"), HasSubstr("override "));
}

TEST_F(OnDevice, ChoosesADeviceByName) {
  const nlohmann::json last = run({"devices", "--json"}).json().at("devices").back();
  const Result result = run({"render", "good.glsl", "--size", "4x2", "-o", "/dev/null", "--json",
                             "--device", last.at("name").get<std::string>()});
  EXPECT_EQ(result.json().at("device").at("name"), last.at("name"));
  EXPECT_EQ(run({"profile", "good.glsl", "--device", "abacus"}).exitCode, 3);
}

TEST_F(OnDevice, OnlyATerminalGetsProgressAndColour) {
  const Arguments profile{"profile", "good.glsl", "--size", "16x16"};
  const Result piped = run(profile);
  EXPECT_THAT(piped.out, Not(HasSubstr("\x1B")));
  EXPECT_THAT(piped.err, IsEmpty());

  const auto hasColor = testing::ContainsRegex("\x1B\\[[0-9;]+m");
  environment = {{"TERM", "xterm"}, {"NO_COLOR", ""}};
  EXPECT_THAT(runOnTerminal(profile), testing::AllOf(HasSubstr("\r\x1B[Kreading"), hasColor));
  environment.emplace_back("NO_COLOR", "1");
  EXPECT_THAT(runOnTerminal(profile), Not(hasColor));
}

/// The faulty driver is Vulkan's.
class FaultyDriver : public ProgramTest {
 protected:
  void SetUp() override {
    if (!hasWebGpu()) GTEST_SKIP() << "it needs WebGPU";
  }

  void injectFault(const std::string& fault) {
    environment.emplace_back("VK_ADD_DRIVER_FILES", installFaultyDriver());
    folder.write(fault, "");
  }
};

TEST_F(FaultyDriver, ADriversAbortCostsOneFileOfAFolder) {
  injectFault("abort-once");
  for (const char* name : {"in/a.glsl", "in/b.glsl"}) folder.write(name, kGood);
  const Result result = run({"render", "in", "--size", "4x2", "-o", "out", "--json"});
  EXPECT_EQ(result.exitCode, 3);
  const std::vector<nlohmann::json> lines = result.jsonLines();
  ASSERT_EQ(lines.size(), 2);
  EXPECT_THAT(lines[0].at("error").get<std::string>(), HasSubstr("crashed (Aborted)"));
  EXPECT_THAT(folder.list("out"), ElementsAre("b.png"));
}

TEST_F(FaultyDriver, AFolderOpensTheDeviceOnce) {
  injectFault("none");
  const Result one = run({"render", "good.glsl", "--size", "4x2", "-o", "a.png"});
  ASSERT_THAT(one.err, HasSubstr("a driver's chatter"));
  for (const char* name : {"in/a.glsl", "in/b.glsl"}) folder.write(name, kGood);
  EXPECT_EQ(run({"render", "in", "--size", "4x2", "-o", "out"}).err, one.err);
}

TEST_F(FaultyDriver, AHangIsExit3) {
  injectFault("hang-once");
  const Result result = run({"profile", "good.glsl", "--timeout", "0.3"});
  EXPECT_EQ(result.exitCode, 3);
  EXPECT_THAT(result.err, HasSubstr("made no progress for 0.3 s"));
}

TEST_F(FaultyDriver, AHungChildEndsWithItsParent) {
  for (const int signal : {SIGINT, SIGKILL}) {
    injectFault("hang-once");
    // Both processes inherit the pipe, so it ends only once both have.
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const int process = start({"render", "good.glsl", "-o", "out/a.png"});
    close(ends[1]);
    for (int i = 0; i < 3000 && std::filesystem::exists(folder.path("hang-once")); ++i) {
      usleep(10'000);
    }
    kill(process, signal);
    EXPECT_EQ(finish(process).exitCode, -signal);
    EXPECT_EQ(readToEnd(ends[0]), "");
    EXPECT_THAT(folder.list("out"), IsEmpty());
  }
}

}  // namespace
}  // namespace matiz::cli
