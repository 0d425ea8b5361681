// What the loader finds, refuses and admits to. draw_test.cpp judges the frames by their pictures.

#include "scene/scene_test.hpp"

namespace matiz::scene {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Kind = OtherGuess::Kind;

using Load = SceneTest;

constexpr const char* kVertex = "attribute vec4 position; void main() { gl_Position = position; }";
constexpr const char* kFragment = "void main() { gl_FragColor = vec4(1.0); }";

TEST_F(Load, AssumesOnlyWhatIsUsedAndNotGiven) {
  const std::string source = shader(
      "uniform float u_time, given, open, idle; uniform vec2 resolution;"
      "uniform sampler2D read, unread; uniform Block { float near; float spare; } block;",
      "texture(read, resolution) * u_time * given * open * block.near");
  set("given=1");
  EXPECT_THAT(names(load(source).assumed), ElementsAre("time", "read", "open", "block.near"));
  options.size.reset();
  options.time = 1;
  set("open=1");
  set("block.near=1");
  texture("read=noise:4x4:r8unorm");
  const Scene scene = load(source);
  ASSERT_THAT(names(scene.assumed), ElementsAre("size"));
  EXPECT_EQ(scene.assumed[0].value, "1920x1080");
  EXPECT_THAT(scene.otherGuesses, IsEmpty());
}

TEST_F(Load, ListsAMemberOfAnArrayOfStructsOnce) {
  const Scene scene =
      load(shader("struct L { vec4 a; vec4 b; }; uniform L lights[3];", "lights[1].b"));
  EXPECT_THAT(names(scene.assumed), ElementsAre("lights[].b"));
}

TEST_F(Load, OtherGuessesChangeOnlyWhatTheyName) {
  const Scene scene = load(
      "uniform int steps; void mainImage(out vec4 c, vec2 p) {"
      "  c = texture(iChannel1, p) * float(steps); }");
  ASSERT_EQ(scene.otherGuesses.size(), 3);
  const frame::TextureId channel{scene.frame.textures.size() - 1};
  const auto texels = [&](const frame::Frame& frame) {
    return frame.textures[channel].contents[0];
  };
  const auto values = [](const frame::Frame& frame) { return *frame.buffers.begin()->contents; };
  for (const OtherGuess& guess : scene.otherGuesses) {
    const frame::Frame other = guess.makeFrame();
    EXPECT_THAT(names(guess.inputs),
                ElementsAre(guess.kind == Kind::Values ? "steps" : "iChannel1"));
    EXPECT_EQ(other.textures[channel].size.width, guess.kind == Kind::Sizes ? 2048 : 256);
    EXPECT_EQ(*texels(other) == *texels(scene.frame), guess.kind == Kind::Values);
    EXPECT_EQ(values(other) == values(scene.frame), guess.kind == Kind::Contents);
  }
}

TEST_F(Load, RefusesSettingsThatDoNotFit) {
  const std::string source = shader(
      "uniform vec3 tint; uniform int steps; uniform float weights[3]; uniform sampler2D image;",
      "vec4(1)");
  const auto errorWith = [&](std::string_view setting) {
    options.uniforms = {parseUniformSetting(setting)};
    return errorOf(source);
  };
  EXPECT_THAT(errorWith("tnit=1,1,1"), HasSubstr("no uniform 'tnit'; did you mean 'tint'?"));
  EXPECT_THAT(errorWith("tint=1,1"), HasSubstr("takes 3 values, not 2"));
  EXPECT_THAT(errorWith("weights=1,1"), HasSubstr("takes 3 values, not 2"));
  EXPECT_THAT(errorWith("weights[2]=1,1"), HasSubstr("takes 1 value, not 2"));
  EXPECT_THAT(errorWith("weights[3]=1"), HasSubstr("no uniform"));
  EXPECT_THAT(errorWith("steps=1.5"), HasSubstr("cannot hold 1.5"));
  EXPECT_THAT(errorWith("image=0"), HasSubstr("--texture image=FILE"));
  EXPECT_EQ(errorWith("weights[1]=1,1"), "");

  texture("image=noise:4x4:rgba8uint");
  EXPECT_THAT(errorOf(source), HasSubstr("cannot read 'image' from rgba8uint"));
  texture("imgae=noise:4x4:rgba8unorm");
  EXPECT_THAT(errorOf(source), HasSubstr("did you mean 'image'?"));
}

TEST_F(Load, IsStrictOnlyWithAUniformFileThatWasNamed) {
  const std::string source = shader("uniform float gain;", "vec4(gain)");
  for (const char* json : {"{\n \"gain\": }", "[1]", R"({"gain": "a"})"}) {
    options.uniformsFile.clear();
    folder.write("a.json", json);
    EXPECT_THAT(names(load(source).assumed), ElementsAre("gain")) << json;
    options.uniformsFile = folder.path("a.json");
    EXPECT_THAT(errorOf(source), HasSubstr("a.json")) << json;
  }
  folder.write("a.json", R"({"gian": 1})");
  EXPECT_THAT(names(load(source).assumed), ElementsAre("gian", "gain"));
  folder.write("a.json", "{\n \"gain\": }");
  EXPECT_THAT(errorOf(source), HasSubstr("a.json:2:10: error"));
  folder.write("a.json", std::string(100000, '['));
  EXPECT_THAT(errorOf(source), HasSubstr("nested too deeply"));
}

TEST_F(Load, FindsTheOtherStageOfAPair) {
  const std::string vertex = folder.write("sky.vs.glsl", kVertex);
  EXPECT_THAT(test::errorFrom([&] { loadScene(std::vector{vertex}); }),
              HasSubstr("give its fragment shader too"));
  const std::string fragment = folder.write("sky.fs.glsl", kFragment);
  for (const std::string& path : {vertex, fragment}) {
    const Scene scene = loadScene(std::vector{path}, options);
    EXPECT_EQ(std::get<frame::RenderPass>(scene.frame.steps.at(0)).name, "sky");
    EXPECT_THAT(names(scene.assumed), ElementsAre("geometry"));
  }
  EXPECT_EQ(readSources(std::vector{fragment}).module.entryPoints.size(), 1);
}

TEST_F(Load, ContentTellsTheStagesApart) {
  const std::string vertex = folder.write("one.txt", kVertex);
  const std::string fragment = folder.write("two.txt", kFragment);
  EXPECT_EQ(readSources(std::vector{vertex, fragment}).name, "two");
  EXPECT_EQ(readSources(std::vector{fragment, vertex}).name, "two");
  EXPECT_THAT(errorOf("@fragment\nfn main() { let a = b; }"), HasSubstr("a.frag:2:21"));
}

TEST_F(Load, FindsIncludes) {
  folder.write("lib/white.glsl", "#include \"one.h\"\nconst vec4 white = vec4(one);\n");
  folder.write("lib/one.h", "const float one = 1.0;\n");
  const std::string source = shader("#include <white>", "white");
  EXPECT_THAT(errorOf(source), HasSubstr("a.frag:3:"));
  options.source.includeFolders = {folder.path("lib")};
  EXPECT_EQ(errorOf(source), "");
}

TEST_F(Load, ListsAFolderInOrderWithEachPairOnce) {
  for (const char* name :
       {"c.frag", "b.vert", "b.frag", "b.json", "a.glsl", "._a.glsl", "d/e.frag"}) {
    folder.write(name, "");
  }
  EXPECT_THAT(listShaders(folder.path()),
              ElementsAre(ElementsAre(folder.path("a.glsl")),
                          ElementsAre(folder.path("b.vert"), folder.path("b.frag")),
                          ElementsAre(folder.path("c.frag"))));
}

}  // namespace
}  // namespace matiz::scene
