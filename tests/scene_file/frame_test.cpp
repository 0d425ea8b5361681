#include "frame/passes.hpp"
#include "scene/adjust/adjustment.hpp"
#include "scene/adjust/meshes.hpp"
#include "scene/parse.hpp"
#include "scene_file/folder.hpp"

namespace matiz::scene::file {
namespace {

using testing::ElementsAre;

class Frames : public testing::Test, protected SceneFolder {};

const frame::Texture& textureNamed(const frame::Frame& frame, const std::string& name) {
  for (const frame::Texture& texture : frame.textures) {
    if (texture.name == name) return texture;
  }
  throw std::out_of_range(name);
}

std::vector<uint32_t> samplesByPass(const Scene& scene) {
  std::vector<uint32_t> samples;
  samples.reserve(scene.frame.steps.size());
  for (const frame::Step& step : scene.frame.steps) {
    samples.push_back(frame::targetOf(scene.frame, std::get<frame::RenderPass>(step)).samples);
  }
  return samples;
}

TEST_F(Frames, SamplesGoToGeometryAndWhatItDrawsOver) {
  options.samples = 4;
  EXPECT_THAT(samplesByPass(load(R"(pass = [
    { name = "shadow", meshes = "sphere", targets = [], size = [8, 8] },
    { name = "sky", shader = "fill.frag", targets = "lit" },
    { name = "solids", shader = "fill.frag", meshes = "sphere", targets = "lit" },
    { shader = "copy.frag", bind.source = "lit" }])")),
              ElementsAre(1, 4, 4, 1));
  EXPECT_THAT(samplesByPass(load(R"(pass = [
    { shader = "fill.frag" }, { shader = "copy.frag", bind.source = "fill" }])")),
              ElementsAre(4, 4));
  options.samples = 1;
  EXPECT_THAT(samplesByPass(load("pass = [{ shader = 'fill.frag', samples = 4 }]")),
              ElementsAre(1));
}

TEST_F(Frames, AFixedSizeDoesNotFollowTheScreenEvenWhereItIsTheSame) {
  const Scene scene = load(R"(pass = [
    { shader = "fill.frag", size = [8, 4] }, { shader = "copy.frag", bind.source = "fill" }])");
  EXPECT_EQ(textureNamed(scene.frame, "fill").followsScreen, false);
  EXPECT_EQ(textureNamed(scene.frame, "copy").followsScreen, true);
}

TEST_F(Frames, GuessesAreListedByPassAndTheirOptionsSettleThem) {
  const std::string text = R"(size = "8x4"
    pass = [{ shader = "fill.frag" }, { name = "a", shader = "copy.frag" }, { name = "b", shader = "copy.frag" }])";
  const Scene scene = load(text);
  std::vector<std::string> hints;
  hints.reserve(scene.assumed.size());
  for (const Assumption& assumption : scene.assumed) hints.push_back(assumption.option);
  EXPECT_THAT(hints, ElementsAre("--set fill:tint=V,...", "--texture a:source=FILE",
                                 "--texture b:source=FILE"));

  ASSERT_EQ(scene.otherGuesses.size(), 2);
  const frame::Frame smooth = scene.otherGuesses[0].makeFrame();
  int changed = 0;
  for (const frame::TextureId id : smooth.textures.ids()) {
    const auto& contents = smooth.textures[id].contents;
    if (!contents.empty() && *contents[0] != *scene.frame.textures[id].contents[0]) ++changed;
  }
  EXPECT_EQ(changed, 2);

  options.uniforms = {parseUniformSetting("fill:tint=1,1,1,1")};
  options.textures = {parseTextureSetting("a:source=noise:2x2")};
  const Scene given = load(text);
  ASSERT_EQ(given.assumed.size(), 1);
  EXPECT_EQ(given.assumed[0].name, "b:source");
}

TEST_F(Frames, UsesOfOneModelShareItsMaterial) {
  const auto buffersOf = [&](const std::string& meshes) {
    return load("pass = [{ meshes = " + meshes + " }]").frame.buffers.size();
  };
  EXPECT_EQ(buffersOf("['plane', { file = 'plane', scale = 2 }]"), buffersOf("'plane'"));
}

TEST_F(Frames, AMemoGivesEachMeshItsOwnOrder) {
  const auto indicesAfter = [&](const char* depth, const std::shared_ptr<MeshMemo>& memo) {
    frame::Frame frame =
        load(fmt::format("pass = [{{ shader = 'fill.frag', meshes = 'sphere', depth = '{}' }}]",
                         depth))
            .frame;
    adjust(frame, {.kind = Adjustment::Kind::VertexCache, .memo = memo});
    const frame::Draw& draw = std::get<frame::RenderPass>(frame.steps[0]).draws[0];
    return *frame.buffers[draw.indices->buffer.buffer].contents;
  };
  const std::shared_ptr<MeshMemo> memo = makeMeshMemo();
  for (const char* depth : {"less", "none", "less"}) {
    EXPECT_EQ(indicesAfter(depth, memo), indicesAfter(depth, nullptr));
  }
  EXPECT_NE(indicesAfter("less", memo), indicesAfter("none", memo));
}

TEST_F(Frames, AnOptionReplacesATextureAndChoosesAView) {
  options.textures = {parseTextureSetting("wood=noise:2x2")};
  options.view = "b";
  const Scene scene = load(R"(views = { a = {}, b = {} }
    textures.wood = { pattern = "smooth", size = [16, 16] }
    pass = [{ shader = "copy.frag", bind.source = "wood" }])");
  EXPECT_EQ(textureNamed(scene.frame, "wood").size, (frame::Extent{2, 2}));
  EXPECT_TRUE(scene.views.empty());
}

}  // namespace
}  // namespace matiz::scene::file
