// What is valid is judged by glslang, for OpenGL or for Vulkan.

#include <cstdlib>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "glsl/reading.hpp"
#include "ir/layout.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"
#include "support/tint.hpp"
#include "wgsl/writer.hpp"

namespace matiz::glsl {
namespace {

using ir::AddressSpace;
using testing::ElementsAre;
using testing::HasSubstr;

struct DesktopCase {
  std::string_view globals;
  std::string_view body;
  std::string_view refusal;  ///< Part of the message.

  std::string text() const {
    return fmt::format("#version 450\nlayout(location = 0) out vec4 o;\n{}\nvoid main() {{ {} }}\n",
                       globals, body);
  }
};

bool glslangAccepts(const std::string& text) {
  const test::TempFolder folder;
  const std::string path = folder.write("a.frag", text);
  return std::system(
             fmt::format(
                 "glslangValidator {0} >/dev/null || glslangValidator -V {0} -o {0}.spv >/dev/null",
                 path)
                 .c_str()) == 0;
}

// clang-format off
constexpr DesktopCase kValidDesktop[] = {
    {"uniform int n; float f(float x) { return n; }", "uint u = n; o = vec4(u > 1 ? n : 0.5) * 2 + f(u);"},
    {"uniform ivec2 n;", "o.xy = pow(n, vec2(2)) + max(n, 0.5) + mix(0, 1, 0.5) + sqrt(n.x) + ldexp(1, n.y);"},
    {"void f(out int i) { i = 1; }", "f(o.x);"},
    {"struct S { vec2 a; float b[2]; }; const S s[] = {{{1, 2}, {3, 4}}, {vec2(0), {5, 6},},};", "mat2 m = {{1, 0}, s[1].a}; o = vec4(m);"},
    {"uniform float a[2][3]; uniform int i;", "float b[][] = {a[1], a[0]}; o.x = b[i][2] + b[0].length();"},
    {"uniform float x;", "const float y = x; o = y.xxxx + o.length();"},
    {"in V { flat int i; noperspective vec2 a; sample float s; } v; in W { centroid vec4 c; };", "o = c * v.i + v.a.x + v.s + gl_SampleID;"},
    {"layout(binding = 1, std430) restrict buffer B { uint n; vec4 v[]; } b;", "b.n = 1; o = b.v[b.v.length() - 1];"},
    {"layout(push_constant) uniform P { layout(offset = 64) vec4 c; float w[2]; } p;", "o = p.c * p.w[1];"},
    {"layout(constant_id = 3) const int N = 2;", "o = vec4(N);"},
    {"layout(set = 1, binding = 0) uniform texture2D t; layout(set = 1, binding = 1) uniform sampler s;"
     "vec4 f(texture2D a, sampler b) { return texture(sampler2D(a, b), vec2(0)); }", "o = f(t, s);"},
    {"layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform samplerShadow s;", "o.x = texture(sampler2DShadow(t, s), vec3(0));"},
    {"uniform sampler2D t; uniform sampler2DShadow d;", "o = textureGather(t, vec2(0), 2) + textureGatherOffset(d, vec2(0), 0.5, ivec2(1)) + textureQueryLevels(t);"},
    {"uniform sampler2DMS t;", "o = texelFetch(t, textureSize(t) / 2, textureSamples(t) - 1);"},
    {"uniform samplerCubeArray t; uniform samplerCubeArrayShadow d;", "o = texture(t, vec4(1)) * texture(d, vec4(1), 0.5) + textureSize(t, 0).z;"},
    {"uniform sampler2D t[3]; uniform int i;", "o = texture(t[i], vec2(0));"},
    {"uniform sampler2D sampler; layout(depth_greater) out float gl_FragDepth;", "precise float d = dFdxFine(gl_FragCoord.x); gl_FragDepth = fwidthCoarse(d) + texture(sampler, vec2(d)).x;"},
};

constexpr DesktopCase kInvalidDesktop[] = {
    {"", "int i = 1.0;", "must be 'int', not 'float'"},
    {"", "int i = 1; i += 0.5;", "must be 'int', not 'float'"},
    {"", "int i = 1u;", "must be 'int', not 'uint'"},
    {"void f(float a, int b) {} void f(int a, float b) {}", "f(1, 1);", "equally well"},
    {"void f(out float x) {}", "int i; f(i);", "there is no 'f(int)'"},
    {"", "vec3 v = {1, 2};", "needs 3 arguments"},
    {"", "float a[2][3] = {{1, 2}, {3, 4}};", "needs 3 arguments"},
    {"in int i;", "", "must be 'flat'"},
    {"in V { float a; } v;", "o.x = v.b;", "no member 'b'"},
    {"layout(binding = 0) readonly buffer B { float v[]; };", "v[0] = 1;", "readonly"},
    {"layout(binding = 0, std140) uniform B { vec4 a; layout(offset = 4) vec4 b; };", "", "multiple of 16"},
    {"uniform sampler2D t;", "o = textureGather(t, vec2(0), 4);", "from 0 to 3"},
    {"uniform sampler2DMS t;", "o = texture(t, vec2(0));", "cannot read 'sampler2DMS'"},
};

constexpr DesktopCase kUnsupportedDesktop[] = {
    {"", "double d;", "no doubles"},
    {"", "o.x = float(1.0lf);", "no doubles"},
    {"", "o = vec4(dvec4(1));", "no doubles"},
    {"layout(rgba8, binding = 0) uniform image2D i;", "", "storage images"},
    {"layout(binding = 0) buffer B { uint n; };", "atomicAdd(n, 1u);", "atomics"},
    {"layout(binding = 0, std140) buffer B { float v[]; };", "", "use std430"},
    {"uniform sampler1D t;", "", "2D texture"},
    {"", "o.x = gl_PrimitiveID;", "'gl_PrimitiveID' is not supported"},
    {"layout(origin_upper_left) in vec4 gl_FragCoord;", "", "'origin_upper_left' is not supported"},
};
// clang-format on

TEST(Desktop, ReadsWhatGlslangAccepts) {
  std::vector<std::string> translations;
  for (const DesktopCase& item : kValidDesktop) {
    SCOPED_TRACE(item.text());
    EXPECT_TRUE(glslangAccepts(item.text()));
    std::string& wgsl = translations.emplace_back();
    EXPECT_EQ(test::errorFrom([&] { wgsl = wgsl::write(readShader(item.text()).module).text; }),
              "");
  }
  if (!test::hasTint()) GTEST_SKIP() << "Tint is not installed";
  EXPECT_THAT(test::tintErrors(translations), testing::Each(""));
}

TEST(Desktop, RefusesWhatGlslangRefuses) {
  for (const DesktopCase& item : kInvalidDesktop) {
    EXPECT_FALSE(glslangAccepts(item.text())) << item.text();
    EXPECT_THAT(errorIn(item.text()), HasSubstr(item.refusal)) << item.text();
  }
}

TEST(Desktop, NamesWhatItDoesNotSupport) {
  for (const DesktopCase& item : kUnsupportedDesktop) {
    EXPECT_TRUE(glslangAccepts(item.text())) << item.text();
    EXPECT_THAT(errorIn(item.text()), HasSubstr(item.refusal)) << item.text();
  }
  EXPECT_THAT(errorIn("#version 330\nlayout(triangles) in;"), HasSubstr("no geometry"));
  EXPECT_THAT(errorIn("#version 400\nsubroutine void f();"), HasSubstr("no subroutines"));
  EXPECT_THAT(errorIn("#version 300 es\n", Dialect::Desktop), HasSubstr("dialect"));
}

TEST(Desktop, ReadsEarlyVersionsWithTheirOwnNames) {
  EXPECT_EQ(errorIn("#version 120\nvarying vec2 uv; uniform sampler2D t;\n"
                    "void main() { vec4 sample = texture2D(t, uv), buffer = sample; gl_FragColor = "
                    "buffer * 2; }"),
            "");
}

TEST(Desktop, MatchesVaryingsByLocationOrBlockName) {
  const ir::Module module = readPair(R"(#version 450
    out gl_PerVertex { invariant vec4 gl_Position; float gl_ClipDistance[]; };
    layout(location = 3) out vec2 a; out V { int i; vec3 n; } given;
    void main() { given.i = gl_VertexIndex; })",
                                     R"(#version 450
    layout(location = 3) noperspective in vec2 b; in V { flat int i; vec3 n; } taken; out vec4 o;
    void main() { o = vec4(b, taken.i, taken.n); })")
                                .module;
  const auto io = [&](std::string_view name, AddressSpace space) {
    return globalNamed(module, name, space).io;
  };
  EXPECT_EQ(io("b", AddressSpace::Input).location, 3U);
  EXPECT_EQ(io("a", AddressSpace::Output).interpolation, ir::Interpolation::Linear);
  EXPECT_EQ(io("taken.n", AddressSpace::Input).location,
            io("given.n", AddressSpace::Output).location);
  EXPECT_TRUE(io("gl_Position", AddressSpace::Output).invariant);
}

TEST(Desktop, KeepsTheBindingsAndOffsetsThatItIsGiven) {
  const ir::Module module = readShader(R"(#version 450
    uniform float loose; layout(binding = 0) uniform sampler2D t; layout(binding = 0) uniform A { float x; } a;
    layout(set = 2, binding = 5) uniform B { float x; layout(offset = 32) float y; layout(align = 64) float z; } b;
    void main() {})")
                                .module;
  const auto binding = [&](std::string_view name, AddressSpace space) {
    return globalNamed(module, name, space).binding;
  };
  EXPECT_EQ(binding("t", AddressSpace::Handle), (ir::BindingPoint{0, 0}));
  EXPECT_EQ(binding("loose", AddressSpace::Uniform), (ir::BindingPoint{0, 1}));
  EXPECT_EQ(binding("a", AddressSpace::Uniform), (ir::BindingPoint{0, 3}));
  const ir::Global& b = globalNamed(module, "b", AddressSpace::Uniform);
  EXPECT_EQ(b.binding, (ir::BindingPoint{2, 5}));
  EXPECT_THAT(ir::memberOffsets(module.types, b.type, b.packing), ElementsAre(0, 32, 64));
}

}  // namespace
}  // namespace matiz::glsl
