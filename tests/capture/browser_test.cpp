#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "capture/browser_fixture.hpp"
#include "capture/tiles.hpp"
#include "scene/capture/capture.hpp"
#include "scene/image_file.hpp"

namespace matiz::cli {
namespace {

using testing::HasSubstr;

class Recording : public BrowserTest {
 protected:
  scene::capture::Capture recorded() const {
    return scene::capture::readCapture(folder.path("frame.matiz"));
  }
  /// As pages/habits.js shows it.
  double numberInPicture() const { return std::round(recorded().picture.at(0, 0)[0] * 25.5); }

  void expectRefusal(const std::string& page, const std::string& message, Arguments options = {}) {
    folder.write("frame.matiz", "earlier");
    options.insert(options.end(), {"--timeout", "6"});
    const Result result = capture(page, options);
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_THAT(result.err, testing::ContainsRegex(message));
    EXPECT_EQ(folder.read("frame.matiz"), "earlier");
  }

  template <class Condition>
  static bool comesTrue(const Condition& condition) {
    for (int tries = 0; tries < 600 && !condition(); ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    return condition();
  }
};

TEST_F(Recording, CoversTheApi) {
  const Result result = capture("tiles.html", {"--frame", "3", "--json"});
  ASSERT_EQ(result.exitCode, 0) << result.err;
  EXPECT_EQ(result.json()["frame"], 3);
  ASSERT_EQ(run({"render", "frame.matiz", "-o", "tiles.png", "--backend", "sim"}).exitCode, 0);
  test::expectTiles(scene::readImage(folder.path("tiles.png")));
}

TEST_F(Recording, TakesTheLastFrameOfAPageThatStops) {
  ASSERT_EQ(capture("habits.html?twice").exitCode, 0);
  EXPECT_EQ(numberInPicture(), 2);
}

TEST_F(Recording, ReachesIntoWorkersAndFrames) {
  for (const char* page : {"habits.html?worker", "habits.html?framed"}) {
    const Result result = capture(page, {"--frame", "4"});
    ASSERT_EQ(result.exitCode, 0) << page << result.err;
    EXPECT_EQ(numberInPicture(), 4);
  }
}

TEST_F(Recording, TriesAgainWithoutAFeatureThatCannotBeReplayed) {
  const Result result = capture("habits.html?clips", {"--frame", "2"});
  ASSERT_EQ(result.exitCode, 0) << result.err;
  EXPECT_THAT(result.err, testing::ContainsRegex("clip_distances.*trying again"));
  EXPECT_THAT(result.out, testing::ContainsRegex("made without these features"));
  EXPECT_EQ(numberInPicture(), 2);
}

TEST_F(Recording, LetsDiagnoseBlameTheScriptFirst) {
  ASSERT_EQ(capture("habits.html?busy", {"--frame", "12"}).exitCode, 0);
  for (const scene::FrameCost& frame : recorded().scene.pace.frames) EXPECT_GE(frame.scriptMs, 149);
  if (!hasDevice()) GTEST_SKIP() << "no device";
  const std::string text = run({"diagnose", "frame.matiz"}).out;
  EXPECT_LT(text.find("The GPU cannot explain the slow frames"), text.find("canvas:")) << text;
}

TEST_F(Recording, WorksAsAPlainScript) {
  ASSERT_EQ(run({"capture", "--script", "-o", "recorder.js"}).exitCode, 0);
  const std::string command = "node tests/capture/download.mjs '" + url("habits.html?steady") +
                              "' '" + folder.path("recorder.js") + "' '" +
                              folder.path("frame.matiz") + "'";
  ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
  EXPECT_EQ(recorded().picture.size, (frame::Extent{16, 16}));
  EXPECT_GE(numberInPicture(), 1);
}

TEST_F(BrowserTest, DiagnosesInTheBrowser) {
  const Result result =
      run({"diagnose", "good.glsl", "--size", "64x64", "--backend", "browser", "--json"});
  ASSERT_EQ(result.exitCode, 0) << result.err;
  EXPECT_EQ(result.json()["device"]["backend"], "browser");
  EXPECT_GT(result.json()["passes"][0]["time_ms"], 0);
  EXPECT_GT(result.json()["passes"][0]["experiments"]["half_resolution"]["ratio"], 0);
}

TEST_F(Recording, SaysThatAPageDoesNotLoad) {
  expectRefusal("missing.html", "cannot load .*status 404");
  expectRefusal("silent", "cannot load .*no answer came within 6 s");
}

TEST_F(Recording, SaysThatAPageUsesNoWebGpu) {
  expectRefusal("habits.html?webgl", "uses WebGL.*WebGPURenderer");
  expectRefusal("habits.html?broken", "never used WebGPU.*the shaders are missing");
}

TEST_F(Recording, SaysThatTheFrameNeverCame) {
  expectRefusal("habits.html?idle", "set up WebGPU, but never drew");
}

TEST_F(Recording, SaysThatThereIsNoBrowser) {
  expectRefusal("tiles.html", "'nowhere' is not a program", {"--browser", "nowhere"});
  const std::string fake = folder.write("fake", "#!/bin/sh\necho 'no such flag' >&2\n");
  std::filesystem::permissions(fake, std::filesystem::perms::owner_all);
  const Result result = capture("tiles.html", {"--browser", fake});
  EXPECT_EQ(result.exitCode, 3);
  EXPECT_THAT(result.err, HasSubstr("the browser ended as it started: no such flag"));
  environment.emplace_back("PATH", folder.path());
  expectRefusal("tiles.html", "no browser was found");
}

TEST_F(Recording, LeavesNoBrowserWhenItIsKilled) {
  for (const int signal : {SIGINT, SIGKILL}) {
    const int process = start({"capture", url("habits.html?idle"), "-o", "frame.matiz"});
    EXPECT_TRUE(comesTrue([&] { return browserProcesses() > 3; }));
    kill(process, signal);
    EXPECT_EQ(finish(process).exitCode, -signal);
    EXPECT_TRUE(comesTrue([&] { return browserProcesses() == 0 && temporary.list().empty(); }));
  }
  EXPECT_FALSE(std::filesystem::exists(folder.path("frame.matiz")));
}

}  // namespace
}  // namespace matiz::cli
