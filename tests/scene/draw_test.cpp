// Scenes drawn on a device, against values worked out on paper. The target is 8x4, so the centre of
// its top left pixel has uv (0.0625, 0.875).

#include <set>

#include "scene/scene_test.hpp"
#include "support/frames/shared_device.hpp"

namespace matiz::scene {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::Gt;

auto isTexel(double r, double g, double b, double a) {
  return testing::Pointwise(DoubleNear(1e-4), frame::Texel{r, g, b, a});
}

class Draw : public SceneTest {
 protected:
  void SetUp() override {
    if (test::sharedDevice() == nullptr) GTEST_SKIP() << "no device";
    options.format = ir::TextureFormat::RGBA32Float;
  }

  static frame::Image draw(const frame::Frame& frame) {
    const std::unique_ptr<device::LoadedFrame> loaded = test::sharedDevice()->load(frame);
    loaded->run();
    return loaded->read(frame.output, 0);
  }
  frame::Texel topLeft(const std::string& source) const {
    return draw(load(source).frame).at(0, 0);
  }
  frame::Texel topLeft(const std::string& declarations, const std::string& color) const {
    return topLeft(shader(declarations, color));
  }
};

TEST_F(Draw, FeedsVaryingsByNameAndType) {
  options.cull = frame::Cull::Back;
  EXPECT_THAT(topLeft("in vec2 vUv; in vec2 other;", "vec4(vUv, other)"),
              isTexel(0.0625, 0.875, 0.0625, 0.875));
  EXPECT_THAT(topLeft("in vec3 vNormal; flat in int id;", "vec4(vNormal, id)"),
              isTexel(-0.4375, 0.375, 1, 1));
  EXPECT_THAT(topLeft("in vec4 worldPos;", "worldPos"), isTexel(-0.875, 0.75, -0.5, 1));
  options.cull = frame::Cull::Front;
  EXPECT_THAT(topLeft("", "vec4(1)"), isTexel(0, 0, 0, 0));
}

TEST_F(Draw, GivesShadertoyItsInputs) {
  options.time = 2.5;
  texture("iChannel2=noise:32x16:r8unorm");
  const auto image = [&](const std::string& color) {
    return topLeft("void mainImage(out vec4 c, vec2 p) { c = vec4(" + color + ", 0.25); }");
  };
  EXPECT_THAT(image("iResolution"), isTexel(8, 4, 1, 1));
  EXPECT_THAT(image("iTime, iFrame, iChannelTime[3]"), isTexel(2.5, 150, 2.5, 1));
  EXPECT_THAT(image("iTimeDelta, iFrameRate, iSampleRate"), isTexel(1.0 / 60, 60, 44100, 1));
  EXPECT_THAT(image("iChannelResolution[2].xy, iChannelResolution[0].x"), isTexel(32, 16, 256, 1));
  EXPECT_THAT(image("p, dot(iMouse, iMouse) + dot(iDate, iDate)"), isTexel(0.5, 3.5, 0, 1));
}

TEST_F(Draw, KnowsTheUsualSpellings) {
  EXPECT_THAT(topLeft("uniform vec2 u_resolution, uTexelSize;", "vec4(u_resolution, uTexelSize)"),
              isTexel(8, 4, 0.125, 0.25));
}

TEST_F(Draw, GuessesAreNotZero) {
  EXPECT_THAT(
      topLeft("uniform float a, b; uniform int n; uniform bool on;", "vec4(a, abs(a - b), n, on)"),
      Each(Gt(0)));
}

TEST_F(Draw, EveryKindOfUniformArrives) {
  for (const char* setting : {"m=1,2,3,4,5,6,7,8,9", "list=10,20,30", "list[1]=21", "s[1].on=false",
                              "s[1].n=-7", "block.small=1,2,3,4"}) {
    set(setting);
  }
  EXPECT_THAT(topLeft("uniform mat3 m; uniform float list[3]; struct S { bool on; int n; };"
                      "uniform S s[2]; uniform B { float pad; mat2 small; } block;",
                      "vec4(m[2][0], list[1] + list[2], s[1].on ? 0 : s[1].n, block.small[1][0])"),
              isTexel(7, 51, -7, 3));
}

TEST_F(Draw, OptionsOverrideTheFileBesideTheShader) {
  folder.write("a.json", R"({"a": 1, "b": 2, "time": 0, "resolution": [0, 0], "map": null})");
  options.time = 4;
  set("b=3");
  EXPECT_THAT(topLeft("uniform float a, b, time; uniform vec2 resolution;",
                      "vec4(a, b, time, resolution.x)"),
              isTexel(1, 3, 4, 8));
}

TEST_F(Draw, AnImageIsUpright) {
  using namespace std::string_view_literals;
  texture("image=" + folder.write("a.ppm", "P6 1 2 255\n\xFF\0\0\0\0\xFF"sv) + ",nearest");
  EXPECT_THAT(topLeft("uniform sampler2D image; in vec2 uv;", "texture(image, uv)"),
              isTexel(1, 0, 0, 1));
}

TEST_F(Draw, EveryKindOfSamplerGetsNoise) {
  const std::vector<std::pair<std::string, std::string>> reads{
      {"sampler2D", "uv"},
      {"isampler2D", "uv"},
      {"usampler2D", "uv"},
      {"samplerCube", "vec3(uv, 1)"},
      {"sampler3D", "vec3(uv, 0.5)"},
      {"sampler2DArray", "vec3(uv, 1)"},
      {"sampler2DShadow", "vec3(uv, 0.5)"},
      {"samplerCubeShadow", "vec4(uv, 1, 0.5)"}};
  for (const auto& [type, coordinate] : reads) {
    const Scene scene = load(shader("uniform highp " + type + " t; in vec2 uv;",
                                    "vec4(texture(t, " + coordinate + "))"));
    const frame::Image image = draw(scene.frame);
    std::set<frame::Texel> row;
    for (uint32_t x = 0; x < image.size.width; ++x) row.insert(image.at(x, 0));
    EXPECT_GT(row.size(), 1) << type;
    EXPECT_NE(image.bytes, draw(scene.otherGuesses.at(0).makeFrame()).bytes) << type;
  }
}

TEST_F(Draw, AVertexShaderFillsTheScreen) {
  folder.write("a.vert", es300(R"(
    in vec3 aNormal; in vec2 a_texcoord; in vec3 aPos; in uint bone;
    uniform mat4 projection, modelView; uniform mat3 normalMatrix;
    uniform float scale; uniform vec3 offset;
    out vec4 data;
    void main() {
      data = vec4(a_texcoord, (normalMatrix * aNormal).z, bone);
      gl_Position = projection * modelView * vec4(aPos * scale + offset, 1);
    })"));
  options.cull = frame::Cull::Back;
  options.depthTest = true;
  const frame::Image image = draw(load(shader("in vec4 data;", "data")).frame);
  EXPECT_THAT(image.at(0, 0), isTexel(0.0625, 0.875, 1, 1));
  EXPECT_THAT(image.at(7, 3), isTexel(0.9375, 0.125, 1, 1));
}

TEST_F(Draw, AVertexShaderMayMakeItsOwnVertices) {
  folder.write("a.vert", es300(R"(
    const vec2 corners[4] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1));
    void main() { gl_Position = vec4(corners[gl_VertexID], 0, 1); })"));
  EXPECT_THAT(draw(load(shader("", "vec4(1)")).frame).at(7, 0), isTexel(1, 1, 1, 1));
  options.vertexCount = 3;
  EXPECT_THAT(draw(load(shader("", "vec4(1)")).frame).at(7, 0), isTexel(0, 0, 0, 0));
}

TEST_F(Draw, AnyOutputsFindTargets) {
  EXPECT_THAT(topLeft(es300("layout(location = 1) out vec3 a; layout(location = 3) out float b;"
                            "void main() { a = vec3(1, 2, 3); a.y = 5.0; b = 1.0;"
                            "  gl_FragDepth = 0.5; return; }")),
              isTexel(1, 5, 3, 1));
  options.format.reset();
  EXPECT_THAT(topLeft(es300("out ivec2 id; void main() { id = ivec2(-3, 70000); }")),
              ElementsAre(-3, 70000, 0, 1));
}

TEST_F(Draw, TheSampleMaskThinsTheResolvedPicture) {
  options.format = ir::TextureFormat::RGBA16Float;
  options.samples = 4;
  options.sampleMask = 0b0101;
  EXPECT_THAT(topLeft("", "vec4(1)"), isTexel(0.5, 0.5, 0.5, 0.5));
}

}  // namespace
}  // namespace matiz::scene
