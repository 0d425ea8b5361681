#include <gmock/gmock.h>

#include "glsl/reading.hpp"
#include "ir/walk.hpp"

namespace matiz::glsl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(ReaderLiterals, ReadsEachBaseAndSuffix) {
  EXPECT_THAT(valueOf("ivec4", "ivec4(010, 0x1F, 0xFFFFFFFF, -2147483648)"),
              ElementsAre(8, 31, -1, -2147483648.0));
  EXPECT_THAT(valueOf("uvec2", "uvec2(4294967295u, -1U)"), ElementsAre(4294967295.0, 4294967295.0));
  EXPECT_THAT(valueOf("vec4", "vec4(.5, 2., 25e-2f, 1E2)"), ElementsAre(0.5, 2, 0.25, 100));
}

TEST(ReaderOperators, FollowPrecedence) {
  EXPECT_THAT(valueOf("int", "1 + 2 * 3 << 1 | 1"), ElementsAre(15));
  EXPECT_THAT(valueOf("int", "10 - 3 - 2"), ElementsAre(5));
  EXPECT_THAT(valueOf("bool", "true || true ^^ true && false"), ElementsAre(1));
  EXPECT_THAT(valueOf("int", "false ? 1 : true ? 2 : 3"), ElementsAre(2));
  EXPECT_THAT(valueOf("ivec2", "ivec2(-8, 8) >> 1"), ElementsAre(-4, 4));
}

TEST(ReaderOperators, WorkOnMatrices) {
  const std::string m = "const mat2 m = mat2(1, 2, 4, 8);";
  EXPECT_THAT(valueOf("mat2", "8. / m", m), ElementsAre(8, 4, 2, 1));
  EXPECT_THAT(valueOf("mat2", "-m + 1.", m), ElementsAre(0, -1, -3, -7));
  EXPECT_THAT(valueOf("mat2", "m * m", m), ElementsAre(9, 18, 36, 72));
  EXPECT_THAT(valueOf("mat2", "matrixCompMult(m, m) / m", m), ElementsAre(1, 2, 4, 8));
  EXPECT_THAT(valueOf("vec4", "vec4(m * vec2(1, 0), vec2(1, 0) * m)", m), ElementsAre(1, 2, 1, 4));
}

TEST(ReaderOperators, CompareWholeValues) {
  const std::string s = "struct S { vec2 v; int a[2]; }; const S s = S(vec2(1), int[](1, 2));";
  EXPECT_THAT(
      valueOf("bvec4",
              "bvec4(s == s, s != s, s == S(vec2(1), int[2](1, 3)), vec2(1, 2) != vec2(1))", s),
      ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(valueOf("int", "s.a.length()", s), ElementsAre(2));
}

TEST(ReaderConstructors, CutSpreadAndConvert) {
  EXPECT_THAT(valueOf("vec3", "vec3(true, ivec4(2, 3, 4, 5))"), ElementsAre(1, 2, 3));
  EXPECT_THAT(valueOf("ivec2", "ivec2(-2.7)"), ElementsAre(-2, -2));
  EXPECT_THAT(valueOf("float", "float(mat2(7))"), ElementsAre(7));
  EXPECT_THAT(valueOf("mat3x2", "mat3x2(2)"), ElementsAre(2, 0, 0, 2, 0, 0));
  EXPECT_THAT(valueOf("mat2", "mat2(1, vec3(2, 3, 4))"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(valueOf("mat3", "mat3(mat2(2, 3, 4, 5))"), ElementsAre(2, 3, 0, 4, 5, 0, 0, 0, 1));
  EXPECT_THAT(valueOf("mat2", "mat2(mat3(1, 2, 3, 4, 5, 6, 7, 8, 9))"), ElementsAre(1, 2, 4, 5));
}

TEST(ReaderBuiltins, ExpandWhatTheTableLacks) {
  EXPECT_THAT(valueOf("mat3x2", "outerProduct(vec2(1, 2), vec3(1, 10, 100))"),
              ElementsAre(1, 2, 10, 20, 100, 200));
  EXPECT_THAT(valueOf("int", "floatBitsToInt(1.)"), ElementsAre(0x3F800000));
  EXPECT_THAT(valueOf("vec4", "vec4(dot(2., 3.), normalize(-4.), reflect(3., 1.), length(-2.))"),
              ElementsAre(6, -1, -3, 2));
}

TEST(ReaderBuiltins, PickTheOverload) {
  EXPECT_THAT(valueOf("vec2", "mix(vec2(1), vec2(3), bvec2(true, false))"), ElementsAre(3, 1));
  EXPECT_THAT(valueOf("vec2", "mix(vec2(1), vec2(3, 5), .5)"), ElementsAre(2, 3));
  EXPECT_THAT(valueOf("vec2", "step(1., vec2(0, 2))"), ElementsAre(0, 1));
  EXPECT_THAT(valueOf("float", "mod(-1.5, 2.)"), ElementsAre(0.5));
  for (const std::string call : {"clamp(vec2(1), 0., vec2(1))", "max(1., vec2(1))", "abs(1u)",
                                 "lessThan(1., 2.)", "dot(ivec2(1), ivec2(1))", "any(true)"}) {
    EXPECT_THAT(errorIn("void main() { " + call + "; }"), HasSubstr("there is no '")) << call;
  }
}

TEST(ReaderAssignment, EvaluatesTheTargetOnceAndFirst) {
  EXPECT_EQ(dumpOf("int i; vec2 a[2]; void main() { a[i++].yx.x += float(i); }", "fragmentMain"),
            R"(
  %0 = Load i
  %1 = Add %0, 1
  Store i, %1
  %2 = Index a, %0
  %3 = Load i
  %4 = Convert %3
  %5 = Load %2
  %6 = Swizzle .y %5
  %7 = Add %6, %4
  Store .y %2, %7
)");
}

TEST(ReaderAssignment, ShortCircuitGuardsItsEffects) {
  EXPECT_EQ(dumpOf("bool a, b; void main() { a || (b = true); }", "fragmentMain"), R"(
  %0 = Load a
  %1 = If %0
  then:
    Yield true
  else:
    Store b, true
    Yield true
)");
}

TEST(ReaderTextures, UnpackTheCoordinate) {
  EXPECT_EQ(dumpOf("uniform sampler2DShadow s; void f(vec4 p) { textureProj(s, p); }"
                   "void main() { f(vec4(1)); }",
                   "f"),
            R"(
  %0 = Swizzle .w p
  %1 = Swizzle .xyz p
  %2 = Construct %0
  %3 = Divide %1, %2
  %4 = Swizzle .xy %3
  %5 = Swizzle .z %3
  %6 = TextureSample #17 s, s_sampler, %4, %5
)");
}

TEST(ReaderTextures, AVertexStageReadsLevelZero) {
  EXPECT_THAT(dumpOf("uniform sampler2D s; attribute vec2 uv;"
                     "void main() { gl_Position = texture2D(s, uv); }",
                     "vertexMain"),
              HasSubstr("s, s_sampler, %0, 0.0\n"));
}

TEST(ReaderTextures, EveryFormValidates) {
  EXPECT_EQ(errorIn(R"(#version 300 es
    uniform sampler2D a; uniform isampler3D b; uniform usampler2DArray c;
    uniform samplerCubeShadow d; uniform sampler2DArrayShadow e;
    void main() {
      vec4 p = gl_FragCoord; ivec3 i = ivec3(p); const ivec2 o = ivec2(1, -8);
      vec4 x = textureProjGradOffset(a, p.xyz, p.xy, p.zw, o) + textureOffset(a, p.xy, o, 1.);
      ivec4 y = textureProjLodOffset(b, p, 1., o.xyx) + texelFetch(b, i, 0);
      uvec4 z = texelFetchOffset(c, i, 1, o) + textureLod(c, p.xyz, 2.);
      float w = texture(d, p, 1.) + textureGradOffset(e, p, p.xy, p.xy, o);
      i = textureSize(c, 0) + textureSize(d, 1).xyy;
    })"),
            "");
}

TEST(ReaderSpans, AreTight) {
  const ir::Module module = readShader("float a; void main() { a = 1. + sin(a * 2.); }").module;
  std::vector<std::string_view> texts;
  ir::walkReachable(module, module.entryPoints[0].function, [&](ir::ValueId id) {
    texts.push_back(module.sources.text(module[id].span.expansion));
  });
  EXPECT_THAT(
      texts, ElementsAre("a", "a * 2.", "sin(a * 2.)", "1. + sin(a * 2.)", "a = 1. + sin(a * 2.)"));
}

}  // namespace
}  // namespace matiz::glsl
