#include <gmock/gmock.h>

#include "glsl/reading.hpp"
#include "ir/layout.hpp"
#include "support/errors.hpp"

namespace matiz::glsl {
namespace {

using enum ir::AddressSpace;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kEmptyImage = "void mainImage(out vec4 c, vec2 p) {}";

std::vector<std::string> namesIn(const ir::Module& module, ir::AddressSpace space) {
  std::vector<std::string> names;
  for (const ir::GlobalId id : module.globals.ids()) {
    if (module[id].space == space) names.push_back(module.nameOf(id));
  }
  return names;
}

TEST(ReaderUniforms, LooseOnesShareBindingZero) {
  const ir::Module module =
      readShader(
          "uniform float a; uniform sampler2D t; uniform vec3 b; uniform B { int i; };"
          "uniform bool c; void main() {}")
          .module;
  EXPECT_EQ(globalNamed(module, "a", Uniform).looseOffset, 0U);
  EXPECT_EQ(globalNamed(module, "b", Uniform).looseOffset, 16U);
  EXPECT_EQ(globalNamed(module, "c", Uniform).looseOffset, 28U);
  const ir::Global& texture = globalNamed(module, "t", Handle);
  EXPECT_EQ(texture.binding.binding, 1U);
  EXPECT_EQ(module.nameOf(texture.sampler), "t_sampler");
  const ir::Global& block = globalNamed(module, "", Uniform);
  EXPECT_EQ(block.binding.binding, 3U);
  EXPECT_EQ(module[block.type].name, "B");
}

TEST(ReaderUniforms, SamplersInAggregatesAreFlattened) {
  const std::string text = R"(
    struct L { sampler2D map; float gain; };
    uniform L lights[2];
    float f(L l) { return texture2D(l.map, vec2(0)).x * l.gain; }
    void main() { f(lights[1]); })";
  EXPECT_THAT(namesIn(readShader(text).module, Handle),
              ElementsAre("lights[0].map", "lights[0].map_sampler", "lights[1].map",
                          "lights[1].map_sampler"));
  EXPECT_THAT(dumpOf(text, "fragmentMain"),
              HasSubstr("Call f %1, lights[1].map, lights[1].map_sampler"));
}

TEST(ReaderUniforms, RowMajorMatricesAreStoredTransposed) {
  const std::string text =
      "layout(row_major) uniform B { mat2x4 m; layout(column_major) mat2 n; } b;"
      "void main() { vec4 column = b.m[1]; mat2 n = b.n; }";
  EXPECT_EQ(ir::bufferSize(readShader(text).module, {0, 1}), (4 + 2) * 16U);
  EXPECT_EQ(dumpOf(text, "fragmentMain"), R"(
  %0 = Member .0 b
  %1 = Load %0
  %2 = Transpose %1
  %3 = Index %2, 1
  column = Variable %3
  %4 = Member .1 b
  %5 = Load %4
  n = Variable %5
)");
}

TEST(ReaderPrecision, DefaultsAreResolved) {
  const ir::Module module =
      readShader(
          "precision mediump float; uniform float a; uniform highp vec2 b; uniform int c;"
          "precision lowp float; uniform mat2 d; uniform bool e; void main() {}")
          .module;
  std::vector<ir::Precision> precisions;
  for (const ir::Global& global : module.globals)
    precisions.push_back(module[global.value].precision);
  using enum ir::Precision;
  EXPECT_THAT(precisions, ElementsAre(Medium, High, Medium, Low, None));
}

TEST(ReaderLinking, MatchesVaryingsByName) {
  const ir::Module module =
      readPair(
          "uniform float u; in mat2 m; layout(location = 1) in vec4 p;"
          "out vec2 a[2]; flat out int b; void main() {}",
          "uniform float u; flat in int b; in vec2 a[2]; in float unfed; out vec4 c;"
          "void main() { c.xy = a[b]; }")
          .module;
  EXPECT_THAT(namesIn(module, Uniform), ElementsAre("u"));
  EXPECT_EQ(globalNamed(module, "m[0]", Input).io.location, 2U);
  EXPECT_EQ(globalNamed(module, "a[1]", Input).io.location, 1U);
  EXPECT_EQ(globalNamed(module, "b", Input).io.location, 2U);
  EXPECT_EQ(globalNamed(module, "b", Output).io.interpolation, ir::Interpolation::Flat);
  EXPECT_EQ(module.entryPoints[0].name, "vertexMain");
  EXPECT_EQ(module.entryPoints[1].inputs.size(), 3U);
}

TEST(ReaderLinking, AReturnFromMainStillWritesSplitOutputs) {
  EXPECT_EQ(dumpOf("varying float v[1]; void main() { gl_Position; return; }", "vertexMain"), R"(
  Call main
  %0 = Load v
  %1 = Index %0, 0
  Store v[0], %1
)");
}

TEST(ReaderLinking, AMismatchNamesBothPlaces) {
  EXPECT_THAT(test::errorFrom([] {
                readPair("varying vec2 v; void main() {}", "\nvarying vec3 v; void main() {}");
              }),
              AllOf(HasSubstr("a.frag:2:14: error: varying 'v' is 'vec3' here but 'vec2'"),
                    HasSubstr("a.vert:1:14")));
  EXPECT_THAT(test::errorFrom([] {
                readPair("uniform int u; void main() {}", "uniform float u; void main() {}");
              }),
              AllOf(HasSubstr("a.frag:1:15: error: uniform 'u' is 'float' here but 'int'"),
                    HasSubstr("a.vert:1:13")));
}

TEST(ReaderBuiltinVariables, FragDataDeclaresOnlyWhatIsNamed) {
  const ir::Module module = readShader("void main() { gl_FragData[2] = vec4(1); }").module;
  EXPECT_THAT(namesIn(module, Output), ElementsAre("gl_FragData[2]"));
  EXPECT_EQ(globalNamed(module, "gl_FragData[2]", Output).io.location, 2U);
}

TEST(ReaderShadertoy, DeclaresItsInputsInOrder) {
  const Program program = readShader(kEmptyImage);
  EXPECT_TRUE(program.isMainImage);
  EXPECT_THAT(namesIn(program.module, Uniform),
              ElementsAre("iResolution", "iTime", "iTimeDelta", "iFrameRate", "iFrame",
                          "iChannelTime", "iChannelResolution", "iMouse", "iDate", "iSampleRate"));
  EXPECT_THAT(dumpOf(kEmptyImage, "fragmentMain"),
              HasSubstr("%4 = Construct %3, 1.0\n  Store fragColor, %4\n"));
}

TEST(ReaderShadertoy, TheUsersOwnDeclarationWins) {
  const ir::Module module =
      readShader(std::string("uniform vec2 iResolution; uniform float iTime; int iFrame = 1;") +
                 kEmptyImage)
          .module;
  EXPECT_EQ(globalNamed(module, "iResolution", Uniform).type, ir::kVec2);
  EXPECT_EQ(namesIn(module, Uniform).size(), 10U);
}

TEST(ReaderShadertoy, UseDecidesWhatAChannelIs) {
  const ir::Module module = readShader(R"(
    vec4 volume(sampler3D s) { return texture(s, vec3(0)); }
    void mainImage(out vec4 c, vec2 p) {
      c = texture2DLodEXT(iChannel0, p, iGlobalTime) + texture(iChannel1, p.xyx) +
          volume(iChannel2) + texelFetch(iChannel3, ivec3(0), 0);
    })",
                                       Dialect::Shadertoy)
                                .module;
  const auto dimension = [&](std::string_view name) {
    return module[globalNamed(module, name, Handle).type].texture.dimension;
  };
  EXPECT_EQ(dimension("iChannel0"), ir::Dimension::D2);
  EXPECT_EQ(dimension("iChannel1"), ir::Dimension::Cube);
  EXPECT_EQ(dimension("iChannel2"), ir::Dimension::D3);
  EXPECT_EQ(dimension("iChannel3"), ir::Dimension::D3);
}

TEST(ReaderDialects, AutoTakesWhatNamedOnesRefuse) {
  const std::string both = "varying float smooth, sample; void main() { uint u = 1u << 2; }";
  EXPECT_EQ(errorIn(both), "");
  EXPECT_THAT(errorIn(both, Dialect::Es100), HasSubstr("'float' has no precision"));
  EXPECT_THAT(errorIn(both, Dialect::Es300), HasSubstr("'varying' is a reserved word"));

  const std::string late = "uniform int u; int g = u; void main() {}";
  EXPECT_EQ(errorIn(late, Dialect::Es100), "");
  EXPECT_THAT(errorIn(late, Dialect::Es300), HasSubstr("must start from a constant"));
}

}  // namespace
}  // namespace matiz::glsl
