// All that works, or must fail well, with no device.

#include "cli/program.hpp"

namespace matiz::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

class Usage : public ProgramTest {
 protected:
  Usage() {
    hideWebGpu();
    hideGles();
  }
};

TEST_F(Usage, HelpAndVersion) {
  EXPECT_THAT(run({"--version"}).out, StartsWith("matiz "));
  EXPECT_THAT(run({"--help"}).out, HasSubstr("matiz diagnose clouds.glsl"));
  const Result help = run({"render", "--help"});
  EXPECT_EQ(help.exitCode, 0);
  EXPECT_THAT(help.out, HasSubstr("--size WxH"));
}

TEST_F(Usage, BadInputIsExit2EvenWithNoDevice) {
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{}, "no command"},
      {{"diagnoze", "good.glsl"}, "did you mean 'diagnose'"},
      {{"profile"}, "INPUT is required"},
      {{"profile", "good.glsl", "--fast"}, "--fast"},
      {{"profile", "missing.glsl"}, "cannot read 'missing.glsl'"},
      {{"profile", "good.glsl", "--size", "0x4"}, "--size: '0x4' is not a size"},
      {{"profile", "good.glsl", "--time", "1,5"}, "--time: '1,5' is not a number"},
      {{"profile", "good.glsl", "--samples", "2"}, "--samples"},
      {{"profile", "good.glsl", "--format", "rgba8uint"}, "rgba8uint"},
      {{"diagnose", "good.glsl", "--set", "iTiem=1"}, "did you mean 'iTime'"},
      {{"diagnose", "good.glsl", "--texture", "iChannel0=no.png"}, "cannot read 'no.png'"},
      {{"diagnose", "bad.glsl", "--backend", "gles"}, "bad.glsl:2:7: error"},
      {{"render", "good.glsl", "-o", "a.gif"}, ".png or .exr"},
      {{"compile", "good.glsl", "--to", "hlsl", "-o", "out"}, "--to"},
      {{"compile", "-", "--to", "wgsl", "-o", "out"}, "'<stdin>' is empty"},
  };
  for (const auto& [arguments, message] : cases) {
    const Result result = run(arguments);
    EXPECT_EQ(result.exitCode, 2) << message;
    EXPECT_THAT(result.err, HasSubstr(message));
    EXPECT_THAT(result.out, IsEmpty());
  }
  EXPECT_THAT(folder.list(), ElementsAre("bad.glsl", "good.glsl"));
}

TEST_F(Usage, ASourceErrorShowsItsPlace) {
  const Result result = run({"diagnose", "bad.glsl"});
  EXPECT_THAT(result.err, StartsWith("bad.glsl:2:7: error: "));
  EXPECT_THAT(result.err, HasSubstr("\n  c = oops;\n      ^"));
}

TEST_F(Usage, NoDeviceIsExit3AndKeepsTheEarlierFile) {
  folder.write("a.png", "earlier");
  for (const Arguments& arguments :
       {Arguments{"devices"}, {"render", "good.glsl", "-o", "a.png"}}) {
    const Result result = run(arguments);
    EXPECT_EQ(result.exitCode, 3);
    EXPECT_THAT(result.err, HasSubstr("no device was found\nnote: "));
  }
  EXPECT_EQ(folder.read("a.png"), "earlier");

  const Result result = run({"render", "good.glsl", "-o", "a.png", "--backend", "sim", "--json"});
  EXPECT_EQ(result.json().at("device").at("backend"), "sim");
}

TEST_F(Usage, AFailureIsJsonTooWhateverItsEncoding) {
  for (const Arguments& arguments :
       {Arguments{"profile", "caf\xE9.glsl", "--json"}, {"profile", "--json", "--size", "\xFF"}}) {
    const nlohmann::json json = run(arguments).json();
    EXPECT_EQ(json.at("schema"), 1);
    EXPECT_EQ(json.at("assumed"), nlohmann::json::array());
    EXPECT_THAT(json.at("error").get<std::string>(), HasSubstr("\uFFFD"));
  }
}

TEST_F(Usage, CompileAddsAVertexStageOnlyForMainImage) {
  const nlohmann::json json =
      run({"compile", "-", "--to", "wgsl", "-o", "out", "--json"}, kGood).json();
  EXPECT_EQ(json.at("files"), nlohmann::json({"out/stdin.wgsl", "out/stdin.layout.json"}));
  EXPECT_THAT(folder.read("out/stdin.wgsl"), HasSubstr("@vertex"));

  folder.write("a.vert", "void main() { gl_Position = vec4(0.0); }");
  folder.write("a.frag", "void main() { gl_FragColor = vec4(SHADE); }");
  EXPECT_EQ(run({"compile", "-DSHADE=0.125", "a.frag", "--to", "wgsl", "-o", "out"}).exitCode, 0);
  EXPECT_THAT(folder.read("out/a.wgsl"), HasSubstr("0.125"));
  EXPECT_THAT(folder.read("out/a.wgsl"), Not(HasSubstr("@vertex")));
}

TEST_F(Usage, TheLayoutMapsNamesBackAndGivesOffsets) {
  folder.write("a.frag",
               "uniform float gain; uniform vec3 target;"
               "void main() { gl_FragColor = vec4(target, gain); }");
  ASSERT_EQ(run({"compile", "a.frag", "--to", "wgsl", "-o", "."}).exitCode, 0);
  const auto layout = nlohmann::json::parse(folder.read("a.layout.json"));
  const nlohmann::json& buffer = layout.at("bindings").at(0);
  EXPECT_EQ(buffer.at("kind"), "uniform_buffer");
  EXPECT_EQ(buffer.at("size"), 32);
  const nlohmann::json& field = buffer.at("fields").at(1);
  EXPECT_EQ(field.at("name"), "target");
  EXPECT_NE(field.at("written_name"), "target");
  EXPECT_EQ(field.at("offset"), 16);
}

TEST_F(Usage, CompileToGlslNeedsOneEntryPointAStage) {
  constexpr const char* kTwo =
      "@vertex fn corner() -> @builtin(position) vec4f { return vec4f(); }\n"
      "@fragment fn dark() -> @location(0) vec4f { return vec4f(0.25); }\n"
      "@fragment fn light() -> @location(0) vec4f { return vec4f(0.75); }\n";
  EXPECT_EQ(run({"compile", "-", "--to", "glsl", "-o", "out"}, kTwo).exitCode, 2);
  const Result result = run({"compile", "-", "--to", "glsl", "-o", "out", "--entry", "corner",
                             "--entry", "light", "--json"},
                            kTwo);
  EXPECT_EQ(
      result.json()["files"],
      nlohmann::json::parse(R"(["out/stdin.vert", "out/stdin.frag", "out/stdin.layout.json"])"));
}

TEST_F(Usage, CompileNeverOverwritesAnInput) {
  folder.write("a.glsl", "#include \"a.wgsl\"\n");
  folder.write("a.wgsl", kGood);
  const Result result = run({"compile", "a.glsl", "--to", "wgsl", "-o", "."});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.err, HasSubstr("is an input"));
  EXPECT_EQ(folder.read("a.wgsl"), kGood);
}

TEST_F(Usage, AFolderGoesOnPastABadFile) {
  folder.write("good.frag", "void main() { gl_FragColor = vec4(1.0); }");
  const Result result = run({"compile", ".", "--to", "wgsl", "-o", "out", "--json"});
  EXPECT_EQ(result.exitCode, 2);
  const std::vector<nlohmann::json> lines = result.jsonLines();
  ASSERT_EQ(lines.size(), 3);
  EXPECT_EQ(lines[0].at("input"), "./bad.glsl");
  EXPECT_TRUE(lines[0].contains("error"));
  EXPECT_EQ(lines[2].at("input"), "./good.glsl");
  EXPECT_FALSE(lines[2].contains("error"));
  EXPECT_THAT(folder.list("out"), ElementsAre("good.frag.layout.json", "good.frag.wgsl",
                                              "good.glsl.layout.json", "good.glsl.wgsl"));
}

}  // namespace
}  // namespace matiz::cli
