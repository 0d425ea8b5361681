#include <algorithm>

#include "ir/builder.hpp"
#include "judge.hpp"

namespace matiz::glsl {
namespace {

TEST_F(GlslWriter, GivesBackWhatAPersonWrote) {
  constexpr std::string_view kSource = R"(
struct Light {
  mediump vec3 tint;
  float weights[2];
};

uniform Light light;
layout(std140) uniform Camera {
  mat4 view;
};
uniform sampler2D maps;

in vec4 v;
flat in ivec4 n;

layout(location = 0) out vec4 colour;

const float kGain = 2.0 * 0.25;

void split(sampler2D image, inout vec2 uv, out mediump vec3 rgb) {
  uv.yx += 0.5;
  rgb = textureOffset(image, uv, ivec2(1, -1), 2.0).xyz;
}

float hash(float x) {
  x *= 3.0;
  return fract(x);
}

float hash(vec2 p) {
  return p.x > 0.0 && p != vec2(1.0) ? hash(p.x) : mod(p, 2.0).y;
}

void main() {
  vec2 uv = (view * v).xy;
  mediump vec3 rgb = vec3(0.0);
  for (int i = 0; i < n.x % 4; i++, uv.x += 1.0) {
    split(maps, uv, rgb);
  }
  do {
    uv *= kGain;
  } while (hash(uv) > light.weights[n.y]);
  switch (n.z) {
    case 0:
    case 1: {
      discard;
      break;
    }
    default: {
      break;
    }
  }
  colour = vec4(max(rgb, 0.0) * light.tint, 1.0);
}
)";
  const StageSource stage{
      {"a.frag",
       "#version 300 es\nprecision highp float; precision highp int;" + std::string(kSource)}};
  EXPECT_EQ(fragment(read({&stage, 1}).module), kSource);
}

TEST_F(GlslWriter, RenamesOnlyWhatItMust) {
  const StageSource stage{{"old.frag", R"(precision highp float;
    uniform float filter, target, a__b, round;
    void main() { float texture = 1., sin = 2.; gl_FragColor = vec4(filter, target, a__b, round) * texture * sin; })"}};
  const Output output = written(read({&stage, 1}, {.dialect = Dialect::Es100}).module);
  EXPECT_THAT(output.fragment,
              HasSubstr("fragColor = vec4(filter_, target, a_b, round_) * texture * sin;"));
  const Reflection::Field& field = output.reflection.resources.at(0).fields.at(0);
  EXPECT_EQ(field.name, "filter");
  EXPECT_EQ(field.writtenName, "filter_");
}

TEST_F(GlslWriter, KeepsALocalFromHidingABuiltinThatItsFunctionUses) {
  const StageSource stage{{"old.frag", R"(precision highp float; uniform sampler2D s;
    void main() { vec2 texture = vec2(1); gl_FragColor = texture2D(s, texture); })"}};
  EXPECT_THAT(fragment(read({&stage, 1}).module), HasSubstr("texture(s, texture_)"));
}

TEST_F(GlslWriter, KeepsAReadFromPassingAStoreAndKeepsItsPrecision) {
  EXPECT_THAT(fragment("void main() { mediump float x = v.x; colour = vec4(x++ + x); }"),
              HasSubstr("  mediump float tmp = x;\n"));
}

TEST_F(GlslWriter, StartsVariablesAndOutputsAtZero) {
  const std::string text =
      fragment("float big[100]; void main() { vec2 p; if (v.x > 0.) colour.xy = p + big[n.x]; }");
  EXPECT_THAT(text, HasSubstr("vec2 p = vec2(0.0);"));
  EXPECT_THAT(text, HasSubstr("colour = vec4(0.0);"));
  EXPECT_THAT(text, HasSubstr("for (int i = 0; i < 100; i++) {\n    big[i] = 0.0;"));
}

TEST_F(GlslWriter, RunsALongStepAfterContinue) {
  EXPECT_THAT(
      fragment("void f() { colour += v; }"
               "void main() { int i = 0; for (; i < 4; f(), i++) { if (i == 2) continue; } }"),
      HasSubstr(R"(  for (bool isRepeat = false;; isRepeat = true) {
    if (isRepeat) {
      f();
      i++;
    }
    if (!(i < 4)) break;
)"));
}

TEST_F(GlslWriter, RunsBothOperandsOfAnEagerSelect) {
  const std::string text = fragment(
      "float f() { colour += v; return 1.; }"
      "void main() { float a = mix(dFdx(v.x), f(), v.y > 0.); }");
  EXPECT_THAT(text, HasSubstr("float tmp = dFdx(v.x);\n  float tmp_1 = f();\n"
                              "  float a = v.y > 0.0 ? tmp_1 : tmp;"));
}

TEST_F(GlslWriter, UsesTheBuiltinSmoothstepOnlyForEdgesInOrder) {
  EXPECT_THAT(fragment("void main() { colour = vec4(smoothstep(0., .25, v.x), smoothstep(.25, 0., "
                       "v.x), 0, 0); }"),
              HasSubstr("smoothstep(0.0, 0.25, v.x), smoothstepAnyOrder(0.25, 0.0, v.x)"));
}

TEST_F(GlslWriter, AddsNoConversionOrGuardToGlsl) {
  EXPECT_THAT(fragment("uniform highp sampler2DArray s; void main() {"
                       "colour = texture(s, v.xyz) * dFdy(gl_FragCoord.y) * v[n.x / n.y] * "
                       "float(textureSize(s, 0).x); }"),
              HasSubstr("colour = texture(s, v.xyz) * dFdy(gl_FragCoord.y) * v[n.x / n.y] * "));
}

TEST_F(GlslWriter, WritesEveryKindOfTextureRead) {
  const auto reads = [&](const std::string& sampler, const std::string& call) {
    EXPECT_THAT(
        fragment("uniform highp " + sampler + " s; void main() { colour = vec4(" + call + "); }"),
        HasSubstr(call));
  };
  reads("isampler2D", "textureLodOffset(s, v.xy, v.z, ivec2(1))");
  reads("usampler2DArray", "texelFetch(s, n.xyz, n.w)");
  reads("sampler3D", "textureGradOffset(s, v.xyz, v.yzw, v.xxx, ivec3(1, 2, 3))");
  reads("samplerCube", "texture(s, v.xyz, v.w)");
  reads("sampler2DShadow", "textureLod(s, v.xyz, v.w)");
  reads("sampler2DArrayShadow", "texture(s, v)");
  reads("samplerCubeShadow", "textureGrad(s, v, v.xyz, v.yzw)");
}

TEST(GlslWriterScale, PrintsAChainOfAMillionValues) {
  using namespace ir;
  constexpr ptrdiff_t kLength = 1'000'000;
  Module module;
  const FunctionId main = module.addFunction("main");
  const GlobalId output = module.addGlobal("x", {.type = kFloat, .space = AddressSpace::Output});
  module.entryPoints.push_back({.name = "main", .function = main, .outputs = {output}});
  const Builder b(module, module[main].body);
  ValueId value = b.load(output);
  for (ptrdiff_t i = 0; i < kLength; ++i) {
    value = b.append({.op = Op::Cos, .type = kFloat, .operands = {value}});
  }
  b.store(output, value);
  const std::string text = write(std::move(module)).fragment;
  // The other two are those of `main()` and `layout()`.
  EXPECT_EQ(std::ranges::count(text, '('), kLength + 2);
}

}  // namespace
}  // namespace matiz::glsl
