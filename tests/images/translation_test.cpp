// Where GLSL and WGSL differ. Operands are uniforms, so that no compiler folds them, and each value
// is worked out on paper. The GLES driver is held to the same value, which checks the paper.

#include <gmock/gmock.h>

#include "images/fixture.hpp"

namespace matiz::test {
namespace {

using frame::Texel;

class Translation : public PictureTest {
 protected:
  void draw(const std::string& source) {
    setup.fragment = "#version 300 es\nprecision highp float;\nout vec4 colour;\n" + source;
    ours_ = renderWithMatiz(writeFile("case.frag", setup.fragment), setup);
    theirs_ = renderOnGles(setup);
  }

  /// Rows count from the top of the picture.
  void expectPixel(uint32_t x, uint32_t row, const Texel& expected) const {
    SCOPED_TRACE(testing::Message() << "column " << x << ", row " << row);
    const auto isExpected = testing::Pointwise(testing::DoubleNear(1.0 / 255), expected);
    EXPECT_THAT(ours_.at(x, row), isExpected);
    EXPECT_THAT(theirs_.at(x, row), isExpected);
  }

  /// Four rows whose red is 0.2, 0.4, 0.6 and 0.8 from the bottom up.
  void addRamp(frame::Filter filter, bool mipmapped) {
    frame::Image image = frame::Image::blank(ir::TextureFormat::RGBA8Unorm, {4, 4});
    for (uint32_t row = 0; row < 4; ++row) {
      for (uint32_t x = 0; x < 4; ++x) image.set(x, row, 0, {0.8 - (0.2 * row), 0, 0, 1});
    }
    setup.textures = {{"ramp", image, filter, mipmapped, false}};
  }

  GlesDraw setup{.size = {4, 4}};

 private:
  frame::Image ours_;
  frame::Image theirs_;
};
MATIZ_ON_EACH_BACKEND(Translation);

TEST_P(Translation, YRisesUpThePicture) {
  draw(R"(
    float height() { return gl_FragCoord.y; }
    void main() {
      colour = vec4(gl_FragCoord.xy / 4.0, 0.5 + 0.25 * dFdy(height()), fwidth(height()) / 2.0);
    })");
  expectPixel(0, 0, {0.125, 0.875, 0.75, 0.5});
  expectPixel(3, 3, {0.875, 0.125, 0.75, 0.5});
}

TEST_P(Translation, TextureRowsRiseUpThePicture) {
  addRamp(frame::Filter::Nearest, false);
  draw(R"(
    uniform sampler2D ramp;
    void main() {
      vec2 uv = gl_FragCoord.xy / 4.0;
      colour = vec4(texture(ramp, uv).r,
                    textureOffset(ramp, uv, ivec2(0, 1)).r,
                    textureProj(ramp, vec3(uv, 2.0)).r,
                    texelFetchOffset(ramp, ivec2(gl_FragCoord.xy) / 2, 0, ivec2(0, 2)).r);
    })");
  expectPixel(0, 3, {0.2, 0.4, 0.2, 0.6});
  expectPixel(0, 1, {0.6, 0.8, 0.4, 0.8});
}

TEST_P(Translation, SmallerLevelsHaveTheirOwnRows) {
  addRamp(frame::Filter::Linear, true);
  setup.uniforms = {{"level", {1}}};
  draw(R"(
    uniform sampler2D ramp;
    uniform int level;
    void main() {
      colour = vec4(texelFetch(ramp, ivec2(0, 0), level).r,
                    texelFetch(ramp, ivec2(0, 1), level).r,
                    textureLod(ramp, vec2(0.5, 0.125), float(level)).r,
                    textureGrad(ramp, vec2(0.5, 0.875), vec2(0.5, 0.0), vec2(0.0, 0.5)).r);
    })");
  expectPixel(0, 0, {0.3, 0.7, 0.3, 0.7});
}

TEST_P(Translation, ModIsFloored) {
  setup.uniforms = {{"x", {-1.5, 5.5}}, {"y", {2}}};
  draw(R"(
    uniform vec2 x;
    uniform float y;
    void main() { colour = vec4(mod(x.x, y), mod(x, y) / 2.0, mod(x.y, -y) + 1.0); })");
  expectPixel(0, 0, {0.5, 0.25, 0.75, 0.5});
}

TEST_P(Translation, SmoothstepTakesReversedEdges) {
  setup.uniforms = {{"edges", {0.25, 0}}, {"x", {0.0625}}};
  draw(R"(
    uniform vec2 edges;
    uniform float x;
    void main() {
      colour = vec4(smoothstep(edges.x, edges.y, x), smoothstep(0.25, 0.0, x),
                    smoothstep(edges.y, edges.x, vec2(x, 2.0 * x)));
    })");
  expectPixel(0, 0, {0.84375, 0.84375, 0.15625, 0.5});
}

TEST_P(Translation, ArctangentKnowsItsQuadrant) {
  setup.uniforms = {{"p", {-1, 1}}};
  draw(R"(
    uniform vec2 p;
    void main() {
      colour = 0.5 + vec4(atan(p.y, p.x), atan(p.y / p.x), atan(p, p.xx)) / 6.2831853;
    })");
  expectPixel(0, 0, {0.875, 0.375, 0.125, 0.875});
}

TEST_P(Translation, AScalarBesideAVectorIsSpread) {
  setup.uniforms = {{"v", {0.2, 0.8}}, {"s", {0.5}}};
  draw(R"(
    uniform vec2 v;
    uniform float s;
    void main() {
      if (gl_FragCoord.x < 1.0) colour = vec4(min(v, s), max(v, s));
      else if (gl_FragCoord.x < 2.0) colour = vec4(step(s, v), clamp(v, s, 0.6));
      else colour = vec4(mix(v, vec2(1.0), s), mix(v, v.yx / 2.0, lessThan(v, vec2(s))));
    })");
  expectPixel(0, 0, {0.2, 0.5, 0.5, 0.8});
  expectPixel(1, 0, {0, 1, 0.5, 0.6});
  expectPixel(2, 0, {0.6, 0.9, 0.4, 0.8});
}

TEST_P(Translation, ACompoundAssignmentReadsItsTargetLast) {
  setup.uniforms = {{"x", {0.3}}};
  draw(R"(
    uniform float x;
    float total;
    float restart() { total = 0.1; return 0.5; }
    void main() {
      float twice = x;
      twice += twice -= 0.1;
      total = x;
      total += restart();
      vec2 pair = vec2(x);
      int i = 0;
      pair[i++] += float(i) / 2.0;
      colour = vec4(twice, total, pair);
    })");
  expectPixel(0, 0, {0.4, 0.6, 0.8, 0.3});
}

TEST_P(Translation, AValueIsKnownOnEveryPath) {
  setup.uniforms = {{"x", {0.1}}, {"rounds", {0}}};
  draw(R"(
    uniform float x;
    uniform int rounds;
    void main() {
      float twice = 2.0 * x;
      colour = vec4(0.0);
      for (int i = 0; i < rounds; ++i) colour.a += twice;
      if (gl_FragCoord.x < 1.0) colour.r = twice; else colour.g = twice;
      colour.b = twice;
    })");
  expectPixel(0, 0, {0.2, 0, 0.2, 0});
  expectPixel(1, 0, {0, 0.2, 0.2, 0});
}

TEST_P(Translation, ALoopRunsInEitherArmOfASelection) {
  setup.uniforms = {{"rounds", {1}}};
  draw(R"(
    uniform int rounds;
    float calls = 0.0;
    float count() {
      float sum = 0.0;
      for (int i = 0; i < rounds; ++i) sum += 1.0;
      calls += 0.25;
      return sum;
    }
    void main() {
      float chosen = gl_FragCoord.x < 1.0 ? count() : 0.5 * count();
      colour = vec4(chosen, calls, 0.0, 0.0);
    })");
  expectPixel(0, 0, {1, 0.25, 0, 0});
  expectPixel(1, 0, {0.5, 0.25, 0, 0});
}

TEST_P(Translation, AReadKeepsTheValueFromBeforeAStore) {
  setup.uniforms = {{"x", {0.2}}};
  draw(R"(
    uniform float x;
    void main() {
      float v = x, before = v;
      v = 0.6;
      float w = x, stepped = w++;
      colour = vec4(before, v, stepped, w / 2.0);
    })");
  expectPixel(0, 0, {0.2, 0.6, 0.2, 0.6});
}

TEST_P(Translation, AVectorConditionChoosesEachComponent) {
  setup.uniforms = {{"no", {0.1, 0.2}}, {"yes", {0.3, 0.4}}};
  draw(R"(
    uniform vec2 no, yes;
    void main() {
      bvec2 first = lessThan(no, vec2(0.15));
      colour = vec4(mix(no, yes, first), mix(no, yes, not(first)));
    })");
  expectPixel(0, 0, {0.3, 0.2, 0.1, 0.4});
}

TEST_P(Translation, AReadUnderAVaryingConditionKeepsItsLevel) {
  addRamp(frame::Filter::Nearest, true);
  draw(R"(
    uniform sampler2D ramp;
    void main() {
      // Two texels a pixel: level 1.
      vec2 uv = gl_FragCoord.xy / 2.0;
      colour = vec4(0.0);
      if (gl_FragCoord.x < 2.0) colour = texture(ramp, uv);
    })");
  expectPixel(0, 3, {0.3, 0, 0, 1});
  expectPixel(0, 2, {0.7, 0, 0, 1});
  expectPixel(2, 3, {0, 0, 0, 0});
}

TEST_P(Translation, AGuardKeepsNaNOut) {
  setup.uniforms = {{"v", {0, 0}}};
  draw(R"(
    uniform vec2 v;
    void main() {
      bool isLong = dot(v, v) > 0.0;
      colour = vec4(isLong ? normalize(v) : vec2(1.0, 0.0),
                    mix(vec2(1.0, 0.0), normalize(v), bvec2(isLong)));
    })");
  expectPixel(0, 0, {1, 0, 1, 0});
}

TEST_P(Translation, NamesThatWgslReservesOrNeeds) {
  setup.uniforms = {{"target", {0.2}}, {"self.type", {0.4}}};
  draw(R"(
    struct array { float type; };
    uniform float target;
    uniform array self;
    float select(float let, float fn) { return let + fn; }
    float flipV(float f32) { return 2.0 * f32; }
    void main() {
      float var = select(target, self.type), atan2 = flipV(self.type), signed = target;
      float fragCoord = atan(atan2, atan2), targetHeight = gl_FragCoord.y, vec4f = signed;
      colour = vec4(var, fragCoord, targetHeight / 4.0, vec4f);
    })");
  expectPixel(0, 0, {0.6, 0.7853982, 0.875, 0.2});
}

TEST_P(Translation, EveryUniformArrivesWithItsValue) {
  setup.uniforms = {{"v", {0.1, 0.2, 0.3}},
                    {"after", {0.4}},
                    {"m2", {0.5, 0.6, 0.7, 0.8}},
                    {"flag", {1}},
                    {"m3", {0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1}},
                    {"scalars", {0.15, 0.25, 0.35}},
                    {"pairs", {0.45, 0.55, 0.65, 0.75}},
                    {"lights[1].on", {1}},
                    {"lights[1].turn", {0.12, 0.24, 0.36, 0.48}},
                    {"lights[1].power", {0.96}}};
  draw(R"(
    struct Light { bool on; mat2 turn; float power; };
    uniform vec3 v;
    uniform float after;
    uniform mat2 m2;
    uniform bool flag;
    uniform mat3 m3;
    uniform float scalars[3];
    uniform vec2 pairs[2];
    uniform Light lights[2];
    void main() {
      int i = int(gl_FragCoord.x);
      Light light = lights[1];
      switch (int(gl_FragCoord.y)) {
        case 3: colour = i == 0 ? vec4(v, after) : vec4(m2); break;
        case 2: colour = vec4(m3[i % 3], scalars[i % 3]); break;
        case 1: colour = vec4(pairs[i % 2], flag, light.on); break;
        default: colour = vec4(light.turn[i % 2], light.power, 1.0);
      }
    })");
  expectPixel(0, 0, {0.1, 0.2, 0.3, 0.4});
  expectPixel(1, 0, {0.5, 0.6, 0.7, 0.8});
  expectPixel(1, 1, {0.6, 0.5, 0.4, 0.25});
  expectPixel(2, 1, {0.3, 0.2, 0.1, 0.35});
  expectPixel(1, 2, {0.65, 0.75, 1, 1});
  expectPixel(1, 3, {0.36, 0.48, 0.96, 1});
}

TEST_P(Translation, SmallStructsStartOnARow) {
  setup.uniforms = {{"first", {0.1}},       {"one.x", {0.2}},        {"second", {0.3}},
                    {"many[1].x", {0.4}},   {"outer.before", {0.5}}, {"outer.inner.x", {0.6}},
                    {"outer.after", {0.7}}, {"last", {0.8}}};
  draw(R"(
    struct Small { float x; };
    struct Outer { float before; Small inner; float after; };
    uniform float first;
    uniform Small one;
    uniform float second;
    uniform Small many[2];
    uniform Outer outer;
    uniform float last;
    void main() {
      colour = gl_FragCoord.x < 1.0 ? vec4(first, one.x, second, many[1].x)
                                    : vec4(outer.before, outer.inner.x, outer.after, last);
    })");
  expectPixel(0, 0, {0.1, 0.2, 0.3, 0.4});
  expectPixel(1, 0, {0.5, 0.6, 0.7, 0.8});
}

TEST_P(Translation, ClipDepthAndWindingAreGls) {
  // z runs from -2 on the left to 2 on the right, so only the middle columns escape clipping.
  writeFile("slope.vert", R"(#version 300 es
    void main() {
      vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
      gl_Position = vec4(corner, 2.0 * corner.x, 1.0);
    })");
  const std::string fragment = writeFile("slope.frag", R"(#version 300 es
    precision highp float;
    out vec4 colour;
    void main() { colour = vec4(gl_FragCoord.z, gl_FrontFacing, 0.0, 1.0); })");
  const frame::Image image = renderWithMatiz(fragment, setup);
  const Texel expected[] = {{0, 0, 0, 0}, {0.25, 1, 0, 1}, {0.75, 1, 0, 1}, {0, 0, 0, 0}};
  for (uint32_t x = 0; x < 4; ++x) {
    EXPECT_THAT(image.at(x, 0), testing::Pointwise(testing::DoubleNear(1.0 / 255), expected[x]));
  }
}

}  // namespace
}  // namespace matiz::test
