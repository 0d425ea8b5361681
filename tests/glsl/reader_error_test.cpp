#include <fmt/core.h>
#include <gmock/gmock.h>

#include "glsl/reading.hpp"

namespace matiz::glsl {
namespace {

using testing::HasSubstr;

/// The error for statements that start on line 2, without the file's name.
std::string errorInMain(const std::string& statements) {
  const std::string error = errorIn("uniform float scale; void main() {\n" + statements + "\n}");
  return error.substr(error.find(':') + 1);
}

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

TEST(ReaderErrors, AnIntegerWhereAFloatIsNeeded) {
  const std::string advice = "; GLSL ES never turns an integer into a float, so write ";
  EXPECT_EQ(errorInMain("float a = 1;"),
            "2:11: error: the initial value must be 'float', not 'int'" + advice + "1.0");
  EXPECT_EQ(errorInMain("vec2(1) * ivec2(2);"),
            "2:9: error: '*' does not take 'vec2' and 'ivec2'" + advice + "vec2(...)");
  EXPECT_EQ(errorInMain("pow(scale, 2);"),
            "2:1: error: there is no 'pow(float, int)'" + advice + "2.0");
}

TEST(ReaderErrors, UnknownNamesSuggestKnownOnes) {
  EXPECT_EQ(errorInMain("scael;"), "2:1: error: 'scael' is not declared; did you mean 'scale'?");
  EXPECT_THAT(errorInMain("smoothStep(0., 1., 2.);"), HasSubstr("did you mean 'smoothstep'?"));
  EXPECT_THAT(errorInMain("gl_FragColour;"), HasSubstr("did you mean 'gl_FragColor'?"));
  EXPECT_THAT(errorInMain("flaot a;"), HasSubstr("is not a type; did you mean 'float'?"));
  EXPECT_THAT(errorInMain("struct S { int count; } s; s.cont;"), HasSubstr("mean 'count'?"));
}

TEST(ReaderErrors, PointAtTheFault) {
  EXPECT_EQ(errorInMain("int a = 1\nint b;"), "2:10: error: expected ';' after '1'");
  EXPECT_EQ(errorInMain("scale = 1.;"), "2:1: error: cannot assign to 'scale': it is a uniform");
  EXPECT_EQ(errorInMain("vec2 v; v.z;"), "2:11: error: 'vec2' has no component 'z'");
  EXPECT_EQ(errorInMain("int a[2]; a[1 + 1];"),
            "2:13: error: index 2 is out of range for 'int[2]'");
  EXPECT_EQ(errorInMain("vec3(1, 2);"), "2:1: error: 'vec3' needs 3 components, but has 2");
  EXPECT_EQ(errorInMain("1. % 2.;"),
            "2:4: error: '%' does not take 'float' and 'float'; use mod()");
  EXPECT_EQ(errorInMain("if (true) {"), "1:34: error: this '{' is never closed");
  EXPECT_EQ(errorInMain("4294967296;"), "2:1: error: '4294967296' does not fit in 32 bits");
}

TEST(ReaderErrors, ShadertoyLinesAreTheUsers) {
  EXPECT_EQ(errorIn("void mainImage(out vec4 c, vec2 p) {\n  c = vec4(itime);\n}"),
            "a.glsl:2:12: error: 'itime' is not declared; did you mean 'iTime'?");
}

TEST(ReaderErrors, Functions) {
  EXPECT_EQ(errorIn("void a(); void b() { a(); } void a() { b(); } void main() {}"),
            "a.glsl:1:40: error: this call to 'b' is recursive, which GLSL forbids");
  EXPECT_EQ(errorIn("void a(); void main() { a(); }"),
            "a.glsl:1:25: error: 'a' is declared but never defined");
  EXPECT_EQ(errorIn(""), "a.glsl:1:1: error: the shader must define 'void main()'");
}

TEST(ReaderErrors, NameWhatIsNotSupported) {
  EXPECT_THAT(errorIn("#version 400 core\ndouble d;"), HasSubstr("'double' is not supported"));
  EXPECT_THAT(
      errorIn("#version 300 es\nuniform sampler2D s; void main() { texture2D(s, vec2(0)); }"),
      HasSubstr("'texture2D' is called 'texture' in GLSL ES 3.00"));
}

TEST(ReaderLimits, DeepNestingIsAnError) {
  for (const std::string_view opening :
       {"(", "{", "- ", "if (true) ", "for (;;) ", "sin(",
        "true ? 1 : ", "switch (1) { case 1: ", "struct { ", "do "}) {
    EXPECT_THAT(errorInMain(repeated(opening, 5000)), HasSubstr("nested more than 256")) << opening;
  }
  EXPECT_EQ(errorInMain("scale" + repeated(" + scale", 5000) + ";"), "");
}

TEST(ReaderLimits, LongChainsOfCallsAndTypesAreErrors) {
  std::string calls = "void f0() {}";
  std::string structs = "struct S0 { int a; };";
  for (int i = 1; i < 1000; ++i) {
    calls += fmt::format("void f{}() {{ f{}(); }}", i, i - 1);
    structs += fmt::format("struct S{} {{ S{} a; }};", i, i - 1);
  }
  EXPECT_THAT(errorIn(calls + "void main() {}"), HasSubstr("calls are nested more than 256"));
  EXPECT_THAT(errorIn(structs), HasSubstr("this type is nested more than 256"));
}

TEST(ReaderLimits, OversizedArraysAreErrors) {
  EXPECT_THAT(errorInMain("mat4 a[2000000000];"), HasSubstr("is too large"));
  EXPECT_THAT(errorInMain("struct S { int a[2000]; }; S b[2000];"), HasSubstr("is too large"));
  EXPECT_THAT(errorIn("uniform sampler2D s[100000];"), HasSubstr("is too large"));
  EXPECT_THAT(errorIn("varying vec4 v[1000];"), HasSubstr("more than 64 locations"));
}

TEST(ReaderLimits, EveryPrefixOfAShaderIsAnInputError) {
  const std::string text =
      "struct S { vec2 v[2]; }; layout(std140) uniform B { S s; } b; uniform highp sampler2D t;"
      "int f(inout int n) { switch (n) { case 1: do n++; while (n < 3); default: return n; } }"
      "void mainImage(out vec4 c, vec2 p) { for (int i; f(i) > 0;) c += texture(t, b.s.v[i]); }";
  EXPECT_EQ(errorIn(text), "");
  for (size_t length = 0; length < text.size(); ++length) {
    EXPECT_THAT(errorIn(text.substr(0, length)), testing::StartsWith("a.glsl:1:")) << length;
  }
}

}  // namespace
}  // namespace matiz::glsl
