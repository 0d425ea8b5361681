// The other commands on a stored capture, which needs no browser.

#include "capture/editable.hpp"
#include "capture/tiles.hpp"
#include "cli/program.hpp"
#include "scene/image_file.hpp"

namespace matiz::cli {
namespace {

class StoredCapture : public ProgramTest {};

TEST_F(StoredCapture, Replays) {
  for (const std::string backend : {"sim", "webgpu"}) {
    if (backend == "webgpu" && !hasWebGpu()) GTEST_SKIP() << "it needs WebGPU";
    const Result result =
        run({"render", test::tilesFixture(), "-o", "tiles.png", "--backend", backend, "--json"});
    ASSERT_EQ(result.exitCode, 0) << result.err;
    EXPECT_EQ(result.json()["matches_browser"], 1.0);
    test::expectTiles(scene::readImage(folder.path("tiles.png")));
  }
}

TEST_F(StoredCapture, IsKnownByItsContents) {
  folder.write("download", test::EditableCapture(test::tilesFixture()).bytes());
  const Result result = run({"count", "download", "--json"});
  ASSERT_EQ(result.exitCode, 0) << result.err;
  const nlohmann::json passes = result.json()["passes"];
  const auto early =
      std::ranges::find(passes, "early tiles", [](const auto& pass) { return pass["name"]; });
  ASSERT_NE(early, passes.end());
  EXPECT_EQ((*early)["fragments"], 6 * 8 * 8);
}

TEST_F(StoredCapture, ABadOneIsBadInput) {
  folder.write("cut.matiz", test::EditableCapture(test::tilesFixture()).bytes().substr(0, 900));
  const Result result = run({"diagnose", "cut.matiz"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, testing::HasSubstr("cannot read 'cut.matiz': it is cut short"));
}

}  // namespace
}  // namespace matiz::cli
