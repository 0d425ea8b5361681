// What was read also runs, and gives values that are worked out on paper.

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "scene/load.hpp"
#include "support/errors.hpp"
#include "support/frames/shared_device.hpp"
#include "support/temp_folder.hpp"
#include "wgsl_read/cases.hpp"

namespace matiz::test {
namespace {

class WgslRun : public BackendTest {
 protected:
  frame::Frame load(const std::vector<std::string>& sources) {
    std::vector<std::string> paths;
    paths.reserve(sources.size());
    for (const std::string& source : sources)
      paths.push_back(folder_.write(std::to_string(paths.size()) + ".wgsl", source));
    return scene::loadScene(paths, options).frame;
  }

  void expectTexel(const std::vector<std::string>& sources, const frame::Texel& expected) {
    EXPECT_THAT(render(load(sources)).at(0, 0),
                testing::Pointwise(testing::DoubleNear(1e-5), expected));
  }

  scene::Options options{.size = {{4, 4}}, .format = ir::TextureFormat::RGBA32Float};

 private:
  TempFolder folder_;
};
MATIZ_ON_EACH_BACKEND(WgslRun);

TEST_P(WgslRun, EachValidCase) {
  options.format = ir::TextureFormat::RGBA8Unorm;
  for (const WgslCase& valid : wgslCases("valid")) {
    if (!isWebGpu() && valid.source.find("@compute") != std::string::npos) continue;
    const std::string error = errorFrom([&] { device().load(load({valid.source}))->run(); });
    if (!isWebGpu() && error.find("GLSL ES 3.00 has no") != std::string::npos) continue;
    EXPECT_EQ(error, "") << valid.title;
  }
}

TEST_P(WgslRun, SeveralComponentsAreAssignedAtOnce) {
  expectTexel({R"(
      @fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f {
        var c = vec4f(1, 2, 3, (4));
        c.wx = c.xw;
        c.zyx.xy *= vec2(10, 100);
        c.wz[i32(at.x)] += c.zy[i32(at.x) + 1];
        return c;
      })"},
              {4, 200, 30, 201});
}

TEST_P(WgslRun, APointerArgumentKeepsTheIndexThatItWasMadeWith) {
  options.uniforms = {{"u.rows[0].cells", {1, 2, 3, 4, 5, 6, 7, 8}},
                      {"u.rows[1].cells", {10, 20, 30, 40, 50, 60, 70, 80}}};
  expectTexel({R"(
      struct Row { cells: array<vec4f, 2> }
      struct Table { rows: array<Row, 2> }
      @group(0) @binding(0) var<uniform> u: Table;
      fn less(a: ptr<uniform, vec4f>, times: f32, b: ptr<uniform, vec4f>) -> vec4f {
        return *a - times * *b;
      }
      fn pick(row: ptr<uniform, Row>, i: u32) -> vec4f {
        return less(&row.cells[i], 2, &u.rows[i].cells[1 - i]);
      }
      @fragment fn f() -> @location(0) vec4f {
        var i = 1;
        let row = &u.rows[i];
        i = 0;
        return pick(row, u32(i));
      })"},
              {0, 8, 16, 24});
}

TEST_P(WgslRun, APointerArgumentMayBeAPartOfAVariable) {
  expectTexel({R"(
      struct Pair { first: f32, rest: array<f32, 3> }
      var<private> far: array<f32, 2>;
      fn bump(p: ptr<function, f32>, by: f32) { *p += by; }
      fn bumpTwo(p: ptr<function, array<f32, 3>>, i: i32) { bump(&p[i], 10); bump(&p[2], 100); }
      fn put(p: ptr<private, f32>) { *p = 7; }
      @fragment fn f(@builtin(position) at: vec4f) -> @location(0) vec4f {
        var pair: Pair;
        var whole: array<f32, 3>;
        bumpTwo(&whole, 0);
        bump(&pair.first, whole[0] + whole[2]);
        bumpTwo(&pair.rest, i32(at.x) + 1);
        put(&far[1]);
        return vec4f(pair.first, pair.rest[1], pair.rest[2], far[1]);
      })"},
              {110, 10, 100, 7});
}

TEST_P(WgslRun, ExpressionsOfOverridesFollowTheValuesGiven) {
  const std::string source = R"(
      override a = 0.25;
      override b = smoothstep(1, 0, a);
      var<private> parts = modf(vec2(a, b) * 6);
      @fragment fn f() -> @location(0) vec4f { return vec4f(parts.whole, parts.fract); })";
  expectTexel({source}, {1, 5, 0.5, 0.0625});
  options.uniforms = {{"a", {0.5}}};
  expectTexel({source}, {3, 3, 0, 0});
  options.uniforms = {{"b", {0.125}}};
  expectTexel({source}, {1, 0, 0.5, 0.75});
}

TEST_P(WgslRun, HalvesKeepTheirBits) {
  options.uniforms = {{"u", {1, -2}}};
  expectTexel({R"(
      enable f16;
      @group(0) @binding(0) var<uniform> u: vec2f;
      @fragment fn f() -> @location(0) vec4f {
        let bits = bitcast<vec2i>(vec4h(vec2h(u), 0, 0.5));
        return vec4f(f32(bits.x & 0xFFFF), f32(bits.y >> 16), vec2f(bitcast<vec4h>(bits).yw));
      })"},
              {0x3C00, 0x3800, -2, 0.5});
}

TEST_P(WgslRun, TwoFilesKeepTheirOwnNamesAndShareResources) {
  options.uniforms = {{"object.gain", {3}}, {"bias", {2}}};
  const std::string common = R"(
      struct Object { gain: f32 }
      @group(0) @binding(0) var<uniform> object: Object;
      override bias = 0.0;)";
  expectTexel({common + R"(
      struct Out { @builtin(position) at: vec4f, @location(4) value: f32 }
      const k = 10;
      fn helper() -> f32 { return k * object.gain + bias; }
      @vertex fn main(@builtin(vertex_index) i: u32) -> Out {
        return Out(vec4f(vec2f(vec2(i & 1, i >> 1)) * 4 - 1, 0, 1), helper());
      })",
               common + R"(
      struct Out { @location(0) color: vec4f }
      const k = 100;
      fn helper() -> f32 { return k * object.gain; }
      @fragment fn main(@location(4) other: f32) -> Out { return Out(vec4(other, helper(), bias, 1)); })"},
              {32, 300, 2, 1});
}

TEST_P(WgslRun, ATightUniformBufferRunsOrIsNamed) {
  options.uniforms = {{"u", {1, 2, 3, 4}}};
  const std::string source = R"(@group(0) @binding(0) var<uniform> u: array<f32, 4>;
      @fragment fn f() -> @location(0) vec4f { return vec4f(u[3], u[2], u[1], u[0]); })";
  if (!isWebGpu()) return expectTexel({source}, {4, 3, 2, 1});
  EXPECT_THAT(errorFrom([&] { render(load({source})); }),
              testing::HasSubstr("0.wgsl:1:36: error: the elements of 'u' are 4 bytes apart"));
}

TEST_P(WgslRun, AVaryingBeyondTheLastLocationIsNamed) {
  if (!isWebGpu()) GTEST_SKIP() << "GLES matches varyings by name";
  const std::string source = R"(struct Out { @builtin(position) at: vec4f, @location(32) far: f32 }
      @vertex fn v() -> Out { return Out(); }
      @fragment fn f(in: Out) -> @location(0) vec4f { return vec4f(in.far); })";
  EXPECT_THAT(errorFrom([&] { render(load({source})); }),
              testing::HasSubstr("0.wgsl:1:58: error: 'far' is at location 32"));
}

}  // namespace
}  // namespace matiz::test
