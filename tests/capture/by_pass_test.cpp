#include "report/by_pass.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "capture/tiles.hpp"
#include "scene/capture/capture.hpp"

namespace matiz::report {
namespace {

TEST(ByPass, PutsEachKeptRewriteUnderThePassesThatRunIt) {
  const frame::Frame frame = scene::capture::readCapture(test::tilesFixture()).scene.frame;
  const study::Optimization result{
      .rewrites = {
          {.kind = "hoist", .place = Location{"shaders_tile.wgsl", 9}},
          {.kind = "branch", .place = Location{"kernel.wgsl", 7}, .isAccepted = true},
          {.kind = "front-to-back", .isAccepted = true, .summary = "The tiles are sorted"}}};

  const nlohmann::ordered_json passes = jsonByPass(frame, result);
  ASSERT_EQ(passes.size(), 2);
  EXPECT_EQ(passes[0]["name"], "advance");
  EXPECT_EQ(passes[0]["changes"][0]["rewrite"], 1);
  EXPECT_TRUE(passes[1]["name"].is_null());

  const std::string text = textByPass(frame, result, {});
  EXPECT_THAT(text,
              testing::HasSubstr("To change in advance\n  - advance, at kernel.wgsl:7. Skip"));
  EXPECT_THAT(text, testing::HasSubstr("is drawn\n  - The tiles are sorted. Draw opaque things"));
}

}  // namespace
}  // namespace matiz::report
