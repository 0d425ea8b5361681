// Rewrites of what a stage takes and gives.

#include "optimize/rewriting.hpp"
#include "support/errors.hpp"
#include "support/tint.hpp"

namespace matiz::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kEs300 = "#version 300 es\nprecision highp float;\nout vec4 color;\n";

TEST(IdleDepth, GoesFromGlsl) {
  const auto withDepth = [](const std::string& value) {
    return draftOf(
        {{"test.frag",
          kEs300 +
              "void main() {\n  float z = gl_FragCoord.z;\n  color = vec4(1);\n  gl_FragDepth = " +
              value + ";\n}\n"}},
        {.instanceCount = 4, .depthTest = true});
  };
  const Draft before = withDepth("z");
  const Draft after = rewritten("idle-depth", before);
  EXPECT_EQ(textOf(after), kEs300 + "void main() {\n  color = vec4(1);\n}\n");
  EXPECT_EQ(countsOf(before).work.fragments, 4U * 32 * 32);
  EXPECT_EQ(countsOf(after).work.fragments, 32U * 32);
  EXPECT_EQ(refusalOf("idle-depth", withDepth("z * 0.5")), "");
  EXPECT_EQ(refusalOf("idle-depth", withDepth("(z *= 0.5, z)")), "");
}

TEST(IdleDepth, GoesWithTheFunctionThatGaveIt) {
  const Draft before = draftOf(
      {{"test.frag", kEs300 + "float own() { return gl_FragCoord.z; }\n"
                              "void main() {\n  color = vec4(1);\n  gl_FragDepth = own();\n}\n"}});
  EXPECT_EQ(textOf(rewritten("idle-depth", before)),
            kEs300 + "void main() {\n  color = vec4(1);\n}\n");
}

TEST(IdleDepth, GoesFromWgsl) {
  for (const char* body :
       {"return Out(fract(p / 7), p.z);",
        "var out: Out; out.color = fract(p / 7); out.depth = p.z; return out;"}) {
    const Draft before = draftOf(
        {{"test.wgsl",
          std::string("struct Out { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }\n"
                      "@fragment fn main(@builtin(position) p: vec4f) -> Out { ") +
              body + " }"}});
    const Draft after = rewritten("idle-depth", before);
    EXPECT_THAT(textOf(after), Not(HasSubstr("depth")));
    EXPECT_TRUE(haveSameImage(before, after));
  }
}

TEST(UnusedVaryings, GoFromBothGlslStages) {
  const Draft before =
      draftOf({{"test.vert", R"(#version 300 es
in vec3 position;
out vec2 vUv;
out vec3 vGlow;
void main() {
  vUv = position.xy;
  vec3 glow = sin(position);
  vGlow = glow * glow;
  gl_Position = vec4(position, 1);
}
)"},
               {"test.frag",
                kEs300 + "in vec3 vGlow;\nin vec2 vUv;\nvoid main() { color = vUv.xyxy; }\n"}});
  const Draft after = rewritten("unused-varyings", before);
  EXPECT_THAT(textOf(after, ".vert") + textOf(after, ".frag"), Not(HasSubstr("low")));
  EXPECT_TRUE(haveSameImage(before, after));
  EXPECT_EQ(refusalOf("unused-varyings", after), "");
}

TEST(UnusedVaryings, GoFromASharedWgslStruct) {
  const Draft before = draftOf({{"test.wgsl", R"(struct V {
  @builtin(position) p: vec4f,
  @location(0) glow: vec3f,
  @location(1) uv: vec2f,
}
@vertex fn vs(@location(0) position: vec3f) -> V { return V(vec4f(position, 1), sin(position), position.xy); }
@fragment fn fs(in: V) -> @location(0) vec4f { return in.uv.xyxy; }
)"}});
  const Draft after = rewritten("unused-varyings", before);
  EXPECT_THAT(textOf(after), Not(testing::AnyOf(HasSubstr("glow"), HasSubstr("sin("))));
  EXPECT_TRUE(haveSameImage(before, after));
}

TEST(FixedUniforms, BecomeMacrosInGlsl) {
  const Draft before = draftOf({{"test.frag", kEs300 + R"(uniform float gain;  // Of red.
uniform vec2 tint;
#define RED (gain * gl_FragCoord.x)
float twice(float tint) { return 2.0 * tint; }
void main() { color = vec4(RED, tint, twice(tint.x)); }
)"}},
                               {.uniforms = {{"gain", {0.03125}}, {"tint", {0.25, -1}}}});
  const Draft after = rewritten("fix-uniforms", before, {.fixedUniforms = {"gain", "tint"}});
  EXPECT_THAT(textOf(after), HasSubstr("uniform float gain;  // Of red.\n#define gain 0.03125\n"));
  EXPECT_THAT(textOf(after), HasSubstr("#define fixedTint vec2(0.25, -1.0)\n"));
  EXPECT_THAT(textOf(after), HasSubstr("vec4(RED, fixedTint, twice(fixedTint.x))"));
  EXPECT_TRUE(haveSameImage(before, after));
}

TEST(FixedUniforms, ReachShadertoysOwn) {
  const Draft before = draftOfMainImage("color = vec4(sin(iTime + p.x));");
  const Draft after = rewritten("fix-uniforms", before, {.fixedUniforms = {"iTime"}});
  EXPECT_THAT(textOf(after), testing::StartsWith("#define iTime 1.3\n"));
  EXPECT_TRUE(haveSameImage(before, after));
}

TEST(FixedUniforms, BecomeOverridesInWgsl) {
  const Draft before = draftOf({{"test.wgsl", R"(struct Params { steps: i32, gain: f32 }
@group(0) @binding(0) var<uniform> params: Params;
@fragment fn main() -> @location(0) vec4f { return vec4f(f32(params.steps) * params.gain); }
)"}},
                               {.uniforms = {{"params.steps", {5}}, {"params.gain", {0.1}}}});
  const Draft after = rewritten("fix-uniforms", before, {.fixedUniforms = {"steps"}});
  EXPECT_THAT(textOf(after), HasSubstr("override fixedSteps: i32 = 5;"));
  EXPECT_THAT(textOf(after), HasSubstr("f32(fixedSteps) * params.gain"));
  EXPECT_TRUE(haveSameImage(before, after));
  EXPECT_THAT(
      errorFrom([&] { propose("fix-uniforms", before, {.fixedUniforms = {"params.step"}}); }),
      HasSubstr("did you mean 'params.steps'"));
}

TEST(Mediump, SparesAddressesAndNeedsADeviceThatShowsIt) {
  const Draft before = draftOfMainImage(
      "  vec2 uv = p / 128.0;\n  vec4 texel = texture(iChannel0, uv);\n  color = texel * texel;\n");
  const std::string text = textOf(rewritten("mediump", before, {.lowersMediump = true}));
  EXPECT_THAT(text, HasSubstr("  vec2 uv = p / 128.0;\n  mediump vec4 texel"));
  EXPECT_THAT(refusalOf("mediump", before), HasSubstr("unproved"));
}

TEST(HalfFloats, AreConvertedWhereTheyEnterAndLeave) {
  const Draft before = draftOf({{"test.wgsl", R"(struct Light { tint: vec3f, gain: f32 }
@group(0) @binding(0) var<uniform> light: Light;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;
const kFloor: f32 = 0.1;
fn shade(base: vec3f, uv: vec2f) -> vec3f {
  var sum = 0.0;
  for (var i = 0; i < 4; i++) { sum += 0.125f * light.gain; }
  return base * light.tint.zyx * sum + vec3<f32>(kFloor) * textureSample(picture, smoothly, uv).rgb;
}
@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  return vec4f(shade(vec3f(uv, 0.5), uv), 1);
}
)"}});
  const Draft after = rewritten("f16", before, {.proposesAll = true});
  EXPECT_THAT(textOf(after), HasSubstr("var sum: f16 = 0.0;"));
  EXPECT_THAT(textOf(after), HasSubstr("vec4h(textureSample(picture, smoothly, uv))"));
  EXPECT_THAT(textOf(after), HasSubstr("return vec3f(vec3h(base) * "));
  EXPECT_GT(matchingShare(before.frame(), after.frame()), 0.9);
  if (hasTint()) {
    EXPECT_EQ(tintErrors(std::array{textOf(after)})[0], "");
  }
}

}  // namespace
}  // namespace matiz::test
