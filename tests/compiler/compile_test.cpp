#include "matiz/compile.hpp"

#include <locale>

#include <gmock/gmock.h>

namespace matiz {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

constexpr const char* kVertex =
    "attribute vec3 position; varying float depth;"
    "void main() { depth = position.z; gl_Position = vec4(position, 1.0); }";
constexpr const char* kFragment =
    "uniform float gain; uniform vec3 tint; varying float depth;"
    "void main() { gl_FragColor = vec4(tint * depth, gain * 0.375); }";
constexpr const char* kTwoColors =
    "@vertex fn corner() -> @builtin(position) vec4f { return vec4f(); }\n"
    "@fragment fn dark() -> @location(0) vec4f { return vec4f(0.25); }\n"
    "@fragment fn light() -> @location(0) vec4f { return vec4f(0.75); }\n";

auto isStage(Stage stage) {
  return Field(&Reflection::EntryPoint::stage, stage);
}

TEST(Compile, LinksTwoStagesAndGivesTheLayout) {
  const WgslShader shader = compileToWgsl({{"a.vert", kVertex}, {"a.frag", kFragment}});
  EXPECT_THAT(shader.text, AllOf(HasSubstr("@vertex"), HasSubstr("@fragment")));
  ASSERT_THAT(shader.reflection.entryPoints,
              ElementsAre(isStage(Stage::Vertex), isStage(Stage::Fragment)));
  EXPECT_EQ(shader.reflection.entryPoints[0].inputs.at(0).name, "position");
  const Reflection::Resource& buffer = shader.reflection.resources.at(0);
  EXPECT_EQ(buffer.size, 32);
  EXPECT_EQ(buffer.fields.at(1).name, "tint");
  EXPECT_EQ(buffer.fields.at(1).offset, 16);
}

TEST(Compile, TheTextDecidesWhereTheNameDoesNot) {
  const GlslShader shader = compileToGlsl({{"again", compileToWgsl({{"a", kFragment}}).text}});
  EXPECT_THAT(shader.vertex, IsEmpty());
  EXPECT_THAT(shader.fragment, AllOf(StartsWith("#version 300 es"), HasSubstr("0.375")));
  EXPECT_THAT(compileToGlsl({{"b", kVertex}}).vertex, HasSubstr("gl_Position"));
  for (const std::string comment : {"// @vertex\n", "/* @vertex */", "/*/ @vertex */"}) {
    EXPECT_THAT(compileToGlsl({{"c", comment + kVertex}}).vertex, HasSubstr("gl_Position"));
  }
}

TEST(Compile, MainImageGainsAVertexStage) {
  const GlslShader shader = compileToGlsl(
      {{"toy", "\xEF\xBB\xBFvoid mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }"}});
  EXPECT_THAT(shader.vertex, HasSubstr("gl_VertexID"));
  EXPECT_THAT(shader.fragment, HasSubstr("iTime"));
}

TEST(Compile, TakesMacrosAndIncludes) {
  const std::vector<ShaderSource> sources{
      {"a.frag", "#include <shade>\nvoid main() { gl_FragColor = vec4(SHADE); }"}};
  const auto include = [](std::string_view name) -> std::optional<std::string> {
    if (name != "shade") return {};
    return "#define SHADE GAIN";
  };
  EXPECT_THAT(compileToWgsl(sources, {.defines = {{"GAIN", "0.125"}}, .include = include}).text,
              HasSubstr("0.125"));
  EXPECT_THAT([&] { compileToWgsl(sources); }, ThrowsMessage<Error>(StartsWith("a.frag:1:")));
}

TEST(Compile, KeepsTheNamedEntryPoints) {
  const std::vector<ShaderSource> sources{{"a.wgsl", kTwoColors}};
  EXPECT_EQ(compileToWgsl(sources).reflection.entryPoints.size(), 3);
  EXPECT_THROW(compileToGlsl(sources), Error);
  EXPECT_THAT(compileToGlsl(sources, {.entryPoints = {"corner", "light"}}).fragment,
              AllOf(HasSubstr("0.75"), Not(HasSubstr("0.25"))));
  EXPECT_THAT([&] { compileToWgsl(sources, {.entryPoints = {"grey"}}); },
              ThrowsMessage<Error>(HasSubstr("no entry point 'grey'")));
}

TEST(Compile, SaysWhatIsWrong) {
  const std::vector<std::pair<std::vector<ShaderSource>, std::string>> cases{
      {{}, "0 sources"},
      {{{"a.frag", "void main() {\n  gl_FragColor = oops;\n}"}}, "a.frag:2:18: error"},
      {{{"a.vert", kVertex}, {"a.wgsl", kTwoColors}}, "one language"},
      {{{"a.wgsl", "@compute @workgroup_size(1) fn main() {}"}}, "compute"},
      {{{"a.wgsl", ""}}, "entry point"},
      {{{"a.frag", ""}}, "main"},
  };
  for (const auto& wrong : cases) {
    EXPECT_THAT([&] { compileToGlsl(wrong.first); }, ThrowsMessage<Error>(HasSubstr(wrong.second)));
  }
}

TEST(Compile, IgnoresTheHostsLocale) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::string expected = compileToWgsl({{"a.frag", kFragment}}).text;
  const std::locale earlier = std::locale::global({std::locale(), new DecimalComma});
  EXPECT_EQ(compileToWgsl({{"a.frag", kFragment}}).text, expected);
  std::locale::global(earlier);
}

}  // namespace
}  // namespace matiz
