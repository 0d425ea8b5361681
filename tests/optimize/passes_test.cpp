// Rewrites of a frame, and the scene files that keep them.

#include <fmt/core.h>

#include "optimize/rewriting.hpp"
#include "scene/file/adjustments.hpp"
#include "scene/file/scene_file.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace matiz::test {
namespace {

using testing::HasSubstr;

class Passes : public testing::Test {
 protected:
  Draft load(const std::string& passes) {
    text = "version = 1\nsize = [64, 64]\n" + passes;
    return Draft(scene::file::SceneFile(folder.write("scene.toml", text), {}).makeScene({}));
  }

  /// The last scene again, with what was done to `draft` in its file.
  Draft reload(const Draft& draft) {
    const std::string tables = scene::file::adjustmentTables(draft.frame(), draft.adjustments());
    return Draft(
        scene::file::SceneFile(folder.write("again.toml", text + tables), {}).makeScene({}));
  }

  /// A flat grid, with three vertices of its own for each triangle.
  void writeGrid(int cells) const {
    std::string stl = "solid grid\n";
    for (int i = 0; i < 2 * cells * cells; ++i) {
      const int x = i / 2 % cells;
      const int y = i / 2 / cells;
      stl += fmt::format(
          "facet normal 0 0 1\nouter loop\nvertex {} {} 0\nvertex {} {} 0\nvertex {} {} "
          "0\nendloop\nendfacet\n",
          x + 1, y, x + (i % 2), y + 1, x, y + (i % 2));
    }
    folder.write("grid.stl", stl + "endsolid grid\n");
  }

  void writeDeferred() const {
    folder.write("fill.frag", R"(#version 300 es
precision highp float;
layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 glow;
void main() {
  albedo = fract(gl_FragCoord / 16.0);
  vec4 wave = sin(gl_FragCoord);
  glow = wave * wave;
}
)");
    folder.write("show.frag", R"(#version 300 es
precision highp float;
uniform sampler2D albedo;
out vec4 color;
void main() { color = texelFetch(albedo, ivec2(gl_FragCoord.xy), 0); }
)");
  }

  TempFolder folder;
  std::string text;
};

TEST_F(Passes, UnindexedMeshIsIndexedAndOrdered) {
  writeGrid(16);
  const Draft before = load("[[pass]]\nname = 'solid'\nmeshes = 'grid.stl'\n");
  const Draft after = rewritten("vertex-cache", before);
  EXPECT_EQ(countsOf(before).work.vertexInvocations, 3U * 512);
  EXPECT_EQ(countsOf(after).work.vertices, 17U * 17);
  EXPECT_LT(countsOf(after).work.vertexInvocations, 512U);
  EXPECT_TRUE(haveSameImage(before, after));
  EXPECT_EQ(countsOf(reload(after)).work.vertexInvocations, countsOf(after).work.vertexInvocations);
  EXPECT_EQ(refusalOf("vertex-cache", after), "");
}

TEST_F(Passes, OnlyTrianglesSmallerThanQuadsAreSimplified) {
  writeGrid(8);
  EXPECT_EQ(refusalOf("simplify", load("[[pass]]\nname = 'solid'\nmeshes = 'grid.stl'\n")), "");
  writeGrid(48);
  const Draft before = load("[[pass]]\nname = 'solid'\nmeshes = 'grid.stl'\n");
  const Draft after = rewritten("simplify", before);
  EXPECT_LE(countsOf(after).work.triangles, countsOf(before).work.triangles / 2);
  EXPECT_GT(matchingShare(before.frame(), after.frame()), 0.98);
  EXPECT_EQ(countsOf(reload(after)).work.triangles, countsOf(after).work.triangles);
}

TEST_F(Passes, OpaqueDrawsGoFrontToBack) {
  const std::string layers = R"([cameras.main]
position = [0, 0, 10]
[[pass]]
name = "layers"
meshes = [{ file = "sphere", translate = [0, 0, -4] }, { file = "sphere" }, { file = "sphere", translate = [0, 0, 4] }]
cull = "back"
)";
  const Draft before = load(layers);
  const Draft after = rewritten("front-to-back", before);
  const sim::PassCounts counts = countsOf(reload(after));
  EXPECT_GT(countsOf(before).work.fragments, counts.coveredPixels);
  EXPECT_EQ(counts.work.fragments, counts.coveredPixels);
  EXPECT_TRUE(haveSameImage(before, after));
  EXPECT_EQ(refusalOf("front-to-back", after), "");
  EXPECT_EQ(refusalOf("front-to-back", load(layers + "depth = { write = false }\n")), "");
}

TEST_F(Passes, AnIdleDepthWriteCanGoTogetherWithANewOrder) {
  folder.write("late.frag",
               "#version 300 es\nprecision highp float;\nout vec4 color;\n"
               "void main() { color = vec4(1); gl_FragDepth = gl_FragCoord.z; }\n");
  const Draft before = load(R"([cameras.main]
position = [0, 0, 10]
[[pass]]
shader = "late.frag"
meshes = [{ file = "sphere" }, { file = "sphere", translate = [0, 0, 4] }]
cull = "back"
)");
  const std::vector<Change> rivals = propose("idle-depth", before).at(0).changes;
  EXPECT_EQ(countsOf(before.with(std::array{&rivals.at(0)})).work.fragments,
            countsOf(before).work.fragments);
  const sim::PassCounts both = countsOf(before.with(std::array{&rivals.at(1)}));
  EXPECT_LT(both.work.fragments, countsOf(before).work.fragments);
  EXPECT_EQ(both.work.fragments, both.coveredPixels);
}

TEST_F(Passes, ResolvedSamplesAreDiscarded) {
  const std::string pass = "[[pass]]\nname = 'ball'\nmeshes = 'sphere'\nsamples = 4\n";
  const Draft before = load(pass + "store = 'store'\n");
  const Draft after = reload(rewritten("discard-samples", before));
  EXPECT_EQ(std::get<frame::RenderPass>(after.frame().steps[0]).colors[0].store,
            frame::StoreOp::Discard);
  EXPECT_TRUE(haveSameImage(before, after));
  const Draft drawnOver =
      load(pass + "[[pass]]\nname = 'more'\nmeshes = 'plane'\nsamples = 4\ntargets = 'ball'\n");
  EXPECT_EQ(refusalOf("discard-samples", drawnOver), "");
}

TEST_F(Passes, OutputThatNothingReadsIsNotComputed) {
  writeDeferred();
  EXPECT_EQ(refusalOf("unused-output", load("[[pass]]\nshader = 'fill.frag'\n")), "");
  const Draft before = load("[[pass]]\nshader = 'fill.frag'\n[[pass]]\nshader = 'show.frag'\n");
  const Draft after = rewritten("unused-output", before);
  EXPECT_THAT(textOf(after, "fill.frag"), testing::Not(HasSubstr("wave")));
  EXPECT_TRUE(haveSameImage(before, after));
  folder.write("fill.frag", textOf(after, "fill.frag"));
  EXPECT_TRUE(haveSameImage(before, reload(after)));
}

TEST_F(Passes, SampledTargetsNarrowButThePictureDoesNot) {
  writeDeferred();
  const Draft before = load(
      "[[pass]]\nshader = 'fill.frag'\nformat = 'rgba32float'\n[[pass]]\nshader = "
      "'show.frag'\nformat = 'rgba32float'\n");
  const Draft after = reload(rewritten("narrow-format", before, {.proposesAll = true}));
  const frame::Frame& frame = after.frame();
  EXPECT_EQ(
      frame.textures[std::get<frame::RenderPass>(frame.steps[0]).colors[0].view.texture].format,
      ir::TextureFormat::RGBA16Float);
  EXPECT_EQ(frame.textures[frame.output].format, ir::TextureFormat::RGBA32Float);
  EXPECT_TRUE(haveSameImage(before, after));
}

TEST_F(Passes, BadAdjustmentsAreRefusedAtTheirPlace) {
  const auto errorOf = [&](const std::string& keys) {
    return errorFrom(
        [&] { load("[[pass]]\nname = 'ball'\nmeshes = 'sphere'\n[[adjust]]\n" + keys); });
  };
  EXPECT_THAT(errorOf("kind = 'vertex-cache'\npass = 'bal'\n"),
              testing::ContainsRegex("scene.toml:8:.*did you mean 'ball'"));
  EXPECT_THAT(errorOf("kind = 'draw-order'\npass = 'ball'\ndraws = [0, 0]\n"),
              HasSubstr("draws once"));
  EXPECT_THAT(errorOf("kind = 'drop-target'\npass = 'ball'\nattachments = [3]\n"),
              HasSubstr("no number 3"));
  EXPECT_THAT(errorOf("kind = 'simplify'\npass = 'ball'\ndraws = 0\n"), HasSubstr("needs 'keep'"));
}

}  // namespace
}  // namespace matiz::test
