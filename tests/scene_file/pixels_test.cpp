// Scenes against values worked out on paper.

#include "scene/parse.hpp"
#include "scene_file/folder.hpp"
#include "support/frames/shared_device.hpp"

namespace matiz::scene::file {
namespace {

auto isNear(double r, double g, double b, double a) {
  return testing::Pointwise(testing::DoubleNear(0.005), frame::Texel{r, g, b, a});
}

class Pixels : public test::BackendTest, protected SceneFolder {
 protected:
  frame::Image draw(const std::string& text) const {
    return render(load(text, hostOn(device())).frame);
  }
};

TEST_P(Pixels, AReaderSeesAHalfSizeTargetUpright) {
  fragment("ramp.frag", "uniform vec2 resolution;",
           "color = vec4(gl_FragCoord.xy / resolution, 0, 1);");
  const frame::Image image = draw(R"(
    [[pass]]
    shader = "ramp.frag"
    scale = 0.5
    [[pass]]
    shader = "copy.frag"
    bind.source = { from = "ramp", filter = "nearest" })");
  EXPECT_THAT(image.at(1, 1), isNear(0.125, 0.75, 0, 1));
  EXPECT_THAT(image.at(7, 2), isNear(0.875, 0.25, 0, 1));
}

TEST_P(Pixels, OutputsBecomeTargetsThatAreBoundByName) {
  fragment("two.frag", "layout(location = 1) out vec4 extra;",
           "color = vec4(3); extra = vec4(-2.5);");
  fragment("sum.frag", "uniform sampler2D first, extra;",
           "color = texelFetch(first, ivec2(0), 0) + texelFetch(extra, ivec2(0), 0);");
  EXPECT_THAT(draw(R"(
    pass = [{ shader = "two.frag", format = "rgba16float" }, { shader = "sum.frag", bind.first = "color" }])")
                  .at(0, 0),
              isNear(0.5, 0.5, 0.5, 0.5));
}

TEST_P(Pixels, ALaterPassLoadsBlendsAndTestsDepth) {
  const frame::Image image = draw(R"(
    [[pass]]
    name = "near"
    shader = ["band.vert", "fill.frag"]
    vertices = 4
    targets = "picture"
    clear = [0, 0, 1]
    depth.texture = "z"
    uniforms = { right = -0.5, z = -0.5, tint = [1, 0, 0, 1] }
    [[pass]]
    shader = ["band.vert", "fill.frag"]
    vertices = 4
    targets = "picture"
    blend = "alpha"
    depth.texture = "z"
    uniforms = { right = 0.5, z = 0, tint = [0, 1, 0, 0.25] })");
  EXPECT_THAT(image.at(1, 0), isNear(1, 0, 0, 1));
  EXPECT_THAT(image.at(4, 0), isNear(0, 0.25, 0.75, 1));
  EXPECT_THAT(image.at(7, 0), isNear(0, 0, 1, 1));
}

TEST_P(Pixels, AShadowMapIsCompared) {
  fragment("lit.frag", "uniform highp sampler2DShadow shadow;",
           "color = vec4(texture(shadow, vec3(gl_FragCoord.x / 8.0, 0.5, 0.75)));");
  const frame::Image image = draw(R"(
    [[pass]]
    name = "shadow"
    shader = "band.vert"
    vertices = 4
    size = [32, 32]
    uniforms = { right = 0, z = 0 }
    [[pass]]
    shader = "lit.frag")");
  EXPECT_THAT(image.at(3, 0), isNear(0, 0, 0, 0));
  EXPECT_THAT(image.at(4, 0), isNear(1, 1, 1, 1));
}

// The band ends in the middle of column 4, and so covers samples 0 and 2 there.
TEST_P(Pixels, SamplesAreResolvedForReaders) {
  const std::string text = R"(
    [[pass]]
    shader = ["band.vert", "fill.frag"]
    vertices = 4
    instances = 2
    uniforms = { right = 0.125, z = 0, tint = [1, 1, 1, 1] }
    [[pass]]
    shader = "copy.frag"
    bind.source = "fill")";
  options.samples = 4;
  EXPECT_THAT(draw(text).at(4, 0), isNear(0.5, 0.5, 0.5, 0.5));
  options.sampleMask = 0b1011;
  const frame::Image masked = draw(text);
  EXPECT_THAT(masked.at(0, 0), isNear(0.75, 0.75, 0.75, 0.75));
  EXPECT_THAT(masked.at(4, 0), isNear(0.25, 0.25, 0.25, 0.25));
}

// At frame n, a holds n + 1 in alpha, and the b of frame n - 1, which is that frame's number, in
// red.
TEST_P(Pixels, ShadertoyBuffersKeepAlphaAndSeeThePreviousFrame) {
  folder.write("common.glsl", "vec4 at(sampler2D s) { return texelFetch(s, ivec2(0), 0); }");
  const auto tab = [&](const char* name, const char* value) {
    folder.write(name, fmt::format("void mainImage(out vec4 c, vec2 p) {{ c = {}; }}", value));
  };
  tab("a.glsl", "vec4(at(iChannel1).r, 0, 0, at(iChannel0).a + 1.0)");
  tab("b.glsl", "vec4(iFrame)");
  tab("image.glsl", "vec4(at(iChannel0).ar, iChannelResolution[0].x, 0) / 10.0");
  const std::string text = R"(common = "common.glsl"
    warm_up = 5
    pass = [
      { shader = "a.glsl", bind = { iChannel0 = "a", iChannel1 = "b" } },
      { shader = "b.glsl" },
      { shader = "image.glsl", bind.iChannel0 = "a" },
    ])";
  EXPECT_THAT(draw(text).at(0, 0), isNear(0.6, 0.4, 0.8, 1));
  options.time = 2.0 / 60;
  EXPECT_THAT(draw(text).at(0, 0), isNear(0.3, 0.1, 0.8, 1));
}

TEST_P(Pixels, LoadingInTheFirstPassAccumulatesOverFrames) {
  EXPECT_THAT(draw(R"(warm_up = 2
    [[pass]]
    shader = "fill.frag"
    load = "load"
    blend = "add"
    write = "rg"
    uniforms.tint = [0.2, 0.2, 1, 1])")
                  .at(0, 0),
              isNear(0.6, 0.6, 0, 0));
}

// The camera sees x from -4 to 4, so a unit is a pixel.
TEST_P(Pixels, MeshesAreTransformedAndViewsMoveTheCamera) {
  folder.write("square.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n");
  const Scene scene = load(R"(
    cameras.main = { position = [0, 0, 5], height = 4 }
    views.first = {}
    views.aside = { position = [2, 0, 5], target = [2, 0, 0], uniforms.tint = [0, 1, 0, 1] }
    [[pass]]
    shader = "fill.frag"
    meshes = [{ file = "square.obj", scale = [2, 1, 1], rotate = [0, 0, 90], translate = [2, 0, 0] }]
    uniforms.tint = [1, 0, 0, 1])");
  const auto row = [](const frame::Frame& frame, size_t channel) {
    const frame::Image image = render(frame);
    std::string marks;
    for (uint32_t x = 0; x < 8; ++x) marks += image.at(x, 0)[channel] == 1 ? '#' : '.';
    return marks;
  };
  EXPECT_EQ(row(scene.frame, 0), ".....##.");
  ASSERT_EQ(scene.views.size(), 2);
  EXPECT_EQ(scene.views[1].name, "aside");
  EXPECT_EQ(row(scene.views[1].makeFrame(), 1), "...##...");
}

// (1, 1, 0) is at x = 1/2 of a square view 4 high, and 3/4 of the way from near to far.
TEST_P(Pixels, ACameraMatrixGoesToAnotherPass) {
  fragment("project.frag", "uniform mat4 toSun;", "color = toSun * vec4(1, 1, 0, 1);");
  EXPECT_THAT(draw(R"(
    cameras.sun = { position = [0, 0, 4], height = 4, near = 1, far = 5 }
    [[pass]]
    meshes = "sphere"
    targets = []
    camera = "sun"
    size = [16, 16]
    [[pass]]
    shader = "project.frag"
    uniforms.toSun = "sun.view_projection")")
                  .at(0, 0),
              isNear(0.5, 0.5, 0.5, 1));
}

TEST_P(Pixels, OptionsOverrideTheFile) {
  fragment("mix.frag", "uniform float time, level;", "color = vec4(time, level, A, B);");
  const std::string text = R"(size = [2, 2]
    time = 0.5
    defines = { A = 0.1, B = 0.2 }
    uniforms.level = 0.1
    pass = [{ shader = "mix.frag", defines.B = 0.4, uniforms.level = 0.2 }])";
  EXPECT_THAT(draw(text).at(1, 1), isNear(0.5, 0.2, 0.1, 0.4));
  options = {.source = {.defines = {{"B", "5.0"}}},
             .size = {{3, 3}},
             .format = ir::TextureFormat::RGBA16Float,
             .time = 2,
             .uniforms = {parseUniformSetting("level=3")}};
  EXPECT_THAT(draw(text).at(2, 2), isNear(2, 3, 0.1, 5));
}

// Half the tint, plus the image's 0.2 in red, and in green a quarter of each of two earlier frames.
TEST_P(Pixels, AFileOfVersion1StillOpens) {
  const Scene scene =
      SceneFile("tests/scene_file/version1/scene.toml", {}).makeScene({}, hostOn(device()));
  EXPECT_THAT(render(scene.frame).at(0, 0), isNear(0.3, 0.2625, 0.3, 1));
  EXPECT_EQ(scene.views.size(), 2);
}

MATIZ_ON_EACH_BACKEND(Pixels);

}  // namespace
}  // namespace matiz::scene::file
