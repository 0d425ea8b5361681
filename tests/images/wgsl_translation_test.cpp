// What WGSL defines and GLSL does not, or defines otherwise. Operands come from a uniform buffer,
// so that no compiler folds them, and each value is worked out on paper.

#include <numeric>

#include <gmock/gmock.h>

#include "support/frames/shared_device.hpp"
#include "support/frames/sketch.hpp"
#include "wgsl/reader.hpp"

namespace matiz::test {
namespace {

class FromWgsl : public BackendTest {
 protected:
  /// Draws the pixel's `body`, which may use `at`, its position, and `u`.
  template <class Number = float>
  void draw(const std::string& uniformType, const std::vector<Number>& operands,
            const std::string& body, const std::string& declarations = "") {
    const SourceFile file{"case.wgsl", "@group(0) @binding(0) var<uniform> u: " + uniformType +
                                           ";" + declarations + R"(
        @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
          let corner = vec2f(vec2(i & 1, i >> 1)) * 4 - 1;
          return vec4f(corner, )" + depth + R"(, 1);
        }
        @fragment fn shade(@builtin(position) at: vec4f, @builtin(front_facing) isFront: bool)
            -> @location(0) vec4f {)" + body +
                                           "}"};
    const auto module = std::make_shared<const ir::Module>(wgsl::read({&file, 1}));
    sketch.pass().draws.push_back(
        {.pipeline = sketch.frame.renderPipelines.add(
             {"case", shaderOf(module, ir::Stage::Vertex), shaderOf(module, ir::Stage::Fragment)}),
         .count = 3});
    sketch.bindUniforms(sketch.addBuffer(operands));
  }

  void expectTexel(uint32_t x, uint32_t row, const frame::Texel& expected) const {
    EXPECT_THAT(render(sketch.frame).at(x, row),
                testing::Pointwise(testing::DoubleNear(1e-4), expected))
        << "column " << x << ", row " << row;
  }

  Sketch sketch{{4, 4}, ir::TextureFormat::RGBA32Float};
  std::string depth = "0.5";
};
MATIZ_ON_EACH_BACKEND(FromWgsl);

TEST_P(FromWgsl, RemaindersAreTruncated) {
  draw("vec4f", {-1.5, 2, 5.5, -2}, "return vec4f(u.x % u.y, u.z % u.w, u.xz % u.y);");
  expectTexel(0, 0, {-1.5, 1.5, -1.5, 1.5});
}

TEST_P(FromWgsl, IntegerDivisionIsAlwaysDefined) {
  draw<int32_t>("vec4i", {-1, 768, 0, INT32_MIN}, R"(
      if at.x < 1 { return vec4f(vec4(u.x % u.y, u.y / u.z, u.y % u.z, -7 * u.x % (5 * u.x))); }
      if at.x < 2 { return vec4f(vec4(u32(u.y) / u32(u.z), u32(u.y) % u32(u.z), vec2u(u.yy / u.zy))); }
      return vec4f(f32(u.w / u.x == u.w), f32(u.w % u.x), vec2f(u.xy % u.yz));)");
  expectTexel(0, 0, {-1, 768, 0, 2});
  expectTexel(1, 0, {768, 0, 768, 1});
  expectTexel(2, 0, {1, 0, -1, 0});
}

TEST_P(FromWgsl, ShiftsWrapAndConversionsSaturate) {
  draw("vec4f", {33, -5, 1e20, 0}, R"(
      return vec4f(f32(3u << u32(u.x)), f32(-8i >> u32(u.x)), f32(u32(u.y)), f32(i32(u.z) > 2000000000));)");
  expectTexel(0, 0, {6, -4, 0, 1});
}

TEST_P(FromWgsl, SmoothstepAndArctangentTakeAnyOrder) {
  draw("vec4f", {0.25, 0, 0.0625, 1},
       "return vec4f(smoothstep(u.x, u.y, u.z), atan2(u.w, -u.w), mix(u.xy, u.ww, u.x));");
  expectTexel(0, 0, {0.84375, 2.3561945, 0.4375, 0.25});
}

TEST_P(FromWgsl, AVectorConditionChoosesEachComponent) {
  draw("vec4f", {1, 2, 3, 4}, R"(
      let first = u.xy < vec2(1.5);
      return vec4f(select(u.xy, u.zw, first), vec2f(select(vec2i(u.xy), vec2i(u.zw), first)));)");
  expectTexel(0, 0, {3, 2, 3, 2});
}

TEST_P(FromWgsl, ASelectRunsBothArmsAndKeepsNaNOut) {
  draw("vec4f", {0, 0, 1, 0}, R"(
      let chosen = select(count(), 2 * count(), at.x < 1);
      return vec4f(chosen, calls, select(vec2f(1, 0), normalize(u.xy), length(u.xy) > 0));)",
       R"(
      var<private> calls: f32;
      fn count() -> f32 {
        var sum = 0.0;
        for (var i = 0; i < i32(u.z); i++) { sum += 1; }
        calls += 1;
        return sum;
      })");
  expectTexel(0, 0, {2, 2, 1, 0});
  expectTexel(1, 0, {1, 2, 1, 0});
}

TEST_P(FromWgsl, AReadKeepsTheValueFromBeforeAStore) {
  draw("vec4f", {1, 2, 0, 0}, R"(
      var v = u.x;
      let before = v;
      v = u.y;
      return vec4f(before, v + bump(&v), v, 0);)",
       "fn bump(p: ptr<function, f32>) -> f32 { *p += 10; return 100; }");
  expectTexel(0, 0, {1, 102, 12, 0});
}

TEST_P(FromWgsl, YRunsDownThePicture) {
  draw("vec4f", {4, 0, 0, 0}, "return vec4f(at.xy, dpdy(u.x - at.y), f32(isFront));");
  expectTexel(0, 0, {0.5, 0.5, -1, 1});
  expectTexel(1, 3, {1.5, 3.5, -1, 1});
}

TEST_P(FromWgsl, ClipDepthRunsFromZero) {
  depth = "corner.x";
  draw("vec4f", {1, 0, 0, 0}, "return vec4f(at.z, u.x, 0, 0);");
  expectTexel(1, 0, {0, 0, 0, 0});
  expectTexel(2, 0, {0.25, 1, 0, 0});
}

TEST_P(FromWgsl, ASecondPassSeesTheFirstUpright) {
  const frame::TextureId first = sketch.addTarget("first", ir::TextureFormat::RGBA16Float);
  sketch.pass().colors[0].view = {first};
  draw("vec4f", {10, 0, 0, 0}, "return vec4f(at.x + u.x * at.y);");
  sketch.addPass(sketch.frame.output);
  draw("vec4f", {4, 0, 0, 0}, R"(
      return vec4f(textureLoad(t, vec2i(at.xy), 0).x, textureSample(t, s, at.xy / u.x).x,
                   textureSample(t, s, at.xy / u.x, vec2(0, 1)).x, 0);)",
       R"(
      @group(1) @binding(0) var t: texture_2d<f32>;
      @group(1) @binding(1) var s: sampler;)");
  sketch.draw().bindings.push_back({{1, 0}, frame::TextureView{first}});
  sketch.draw().bindings.push_back({{1, 1}, sketch.frame.samplers.add({})});
  expectTexel(1, 0, {6.5, 6.5, 16.5, 0});
}

TEST_P(FromWgsl, NamesThatGlslReservesOrNeeds) {
  draw("uniform_", {1, 2, 0, 0}, R"(
      let sample = u.input;
      let gl_FragCoord = texture(u.output);
      var a__b = atan2(0, sample);
      let atan = main();
      return vec4f(sample, gl_FragCoord, a__b, atan);)",
       R"(
      struct uniform_ { input: f32, output: f32 }
      fn texture(float: f32) -> f32 { return 2 * float; }
      fn main() -> f32 { return 7; })");
  expectTexel(0, 0, {1, 4, 0, 7});
}

TEST_P(FromWgsl, EveryUniformArrivesWithItsValue) {
  // Each float of the buffer holds its own index.
  std::vector<float> numbers(40);
  std::iota(numbers.begin(), numbers.end(), 0.0F);
  draw("All", numbers, R"(
      let i = i32(at.y);
      if at.x < 1 { return vec4f(u.v, u.after); }
      if at.x < 2 { return vec4f(u.m2[0], u.m2[1]); }
      if at.x < 3 { return vec4f(u.m3[i], u.last); }
      return vec4f(u.items[i].p, u.items[i].q, u.rows[i].w);)",
       R"(
      struct Item { p: vec2f, @size(8) q: f32 }
      struct All {
        v: vec3f, after: f32, m2: mat2x2f, m3: mat3x3f, items: array<Item, 2>,
        rows: array<vec4f, 2>, last: f32,
      })");
  expectTexel(0, 0, {0, 1, 2, 3});
  expectTexel(1, 0, {4, 5, 6, 7});
  expectTexel(2, 1, {12, 13, 14, 36});
  expectTexel(3, 1, {24, 25, 26, 35});
}

}  // namespace
}  // namespace matiz::test
