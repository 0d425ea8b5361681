#include <cstdlib>
#include <filesystem>

#include <fmt/core.h>

#include "base/file.hpp"
#include "judge.hpp"
#include "wgsl/reader.hpp"

namespace matiz::glsl {
namespace {

ir::Module readWgsl(std::string text) {
  const SourceFile file{"test.wgsl", std::move(text)};
  return wgsl::read({&file, 1});
}

/// A fragment stage that is given `v` and `n`.
ir::Module wgslFragment(std::string_view declarations, std::string_view body) {
  return readWgsl(
      fmt::format("{}\n@fragment fn main(@location(0) v: vec4f, @location(1) "
                  "@interpolate(flat) n: vec4i) -> @location(0) vec4f {{ {} }}",
                  declarations, body));
}

constexpr std::string_view kPair = R"(
struct Frame { tint: vec4f, grid: array<array<vec4f, 2>, 3> }
struct Out { @builtin(position) clip: vec4f, @location(3) uv: vec2f }
@group(1) @binding(2) var<uniform> frame: Frame;
@vertex fn vs(@location(1) uv: vec2f) -> Out { return Out(frame.grid[2][1], uv); }
@fragment fn fs(@location(3) st: vec2f) -> @location(0) vec4f { return frame.tint * st.x; })";

TEST_F(GlslWriter, LinksStagesThatNameAVaryingDifferently) {
  const Output output = written(readWgsl(std::string(kPair)));
  EXPECT_THAT(output.vertex, HasSubstr("layout(location = 1) in vec2 uv;"));
  EXPECT_THAT(output.vertex, HasSubstr("out vec2 v_uv;"));
  EXPECT_THAT(output.vertex, HasSubstr("frame.grid[2].at[1]"));
  EXPECT_THAT(output.vertex, HasSubstr("gl_PointSize = 1.0;"));
  EXPECT_THAT(output.vertex, HasSubstr("gl_Position.z = 2.0 * gl_Position.z - gl_Position.w;"));
  EXPECT_THAT(output.fragment, HasSubstr("in vec2 v_uv;"));
  EXPECT_THAT(output.fragment, HasSubstr("uniform Frame frame;"));

  ASSERT_EQ(output.reflection.resources.size(), 1);
  const Reflection::Resource& frame = output.reflection.resources[0];
  EXPECT_TRUE(frame.isLoose);
  EXPECT_EQ(frame.binding, (BindingPoint{1, 2}));
  EXPECT_EQ(frame.stages.size(), 2);
  EXPECT_EQ(frame.fields.back().writtenName, "frame.grid[2].at");
  EXPECT_EQ(frame.fields.back().offset, 80);
}

TEST_F(GlslWriter, KeepsSeparateStagesApart) {
  const Output output = written(readWgsl(std::string(kPair)), {.isSeparate = true});
  EXPECT_THAT(output.vertex, HasSubstr("out vec2 varying3;"));
  EXPECT_THAT(output.vertex, HasSubstr("uniform Frame frame_vs;"));
  EXPECT_THAT(output.fragment, HasSubstr("in vec2 varying3;"));
  EXPECT_THAT(output.fragment, HasSubstr("uniform Frame frame_fs;"));
}

TEST_F(GlslWriter, WritesOverridesAsMacros) {
  const ir::Module module = wgslFragment(
      "override gain = 2.0; @id(4) override x = 3; override share = 12 / x; var<private> p = "
      "share;",
      "return vec4f(v.x * gain, f32(p), 0, 1);");
  const std::string text = fragment(module);
  EXPECT_THAT(text, HasSubstr("#ifndef gain\n#define gain 2.0\n#endif\n"));
  EXPECT_THAT(text, HasSubstr("#define share divide(12, x_)\n"));
  EXPECT_THAT(text, HasSubstr("  p = share;\n"));
  const std::string set = written(module, {.overrides = {{"gain", -1}, {"4", 5}}}).fragment;
  EXPECT_THAT(set, HasSubstr("#define gain (-1.0)\n"));
  EXPECT_THAT(set, HasSubstr("#define x_ 5\n"));
}

TEST_F(GlslWriter, CombinesSamplersThroughParameters) {
  const Output output = written(wgslFragment(
      R"(
    @group(0) @binding(0) var image: texture_2d<f32>;
    @group(0) @binding(1) var near: sampler;
    @group(0) @binding(2) var far: sampler;
    @group(0) @binding(3) var shadow: texture_depth_2d_array;
    @group(0) @binding(4) var less: sampler_comparison;
    @group(0) @binding(5) var ramp: texture_1d<f32>;
    fn tap(s: sampler, t: texture_2d<f32>, uv: vec2f) -> vec4f { return textureGather(1, t, s, uv); })",
      R"(let lit = textureSampleCompareLevel(shadow, less, v.xy, n.x, v.z) + textureLoad(shadow, n.xy, n.z, 0);
    return tap(near, image, v.xy) + tap(far, image, v.zw) * lit + textureLoad(ramp, n.x, 0);)"));
  EXPECT_THAT(output.fragment, HasSubstr("vec4 tap(highp sampler2D t, vec2 uv)"));
  std::vector<std::string> listed;
  listed.reserve(output.reflection.resources.size());
  for (const Reflection::Resource& resource : output.reflection.resources) {
    listed.push_back(
        fmt::format("{} {} {} {}", resource.type, resource.writtenName, resource.binding.binding,
                    resource.sampler ? std::to_string(resource.sampler->binding) : "none"));
  }
  EXPECT_THAT(listed,
              testing::ElementsAre("sampler2D image 0 1", "sampler2D image_far 0 2",
                                   "sampler2DArrayShadow shadow 3 4",
                                   "sampler2DArray shadow_1 3 none", "sampler2D ramp 5 none"));
}

TEST_F(GlslWriter, LeavesOutGuardsThatCannotFire) {
  const std::string text = fragment(wgslFragment("", R"(
    var a: array<f32, 4>;
    for (var i = 0; i < 4; i++) { a[i] = f32(i % 2 + (n.x << 3) / 2); }
    for (var j = 0; j <= 4; j++) { a[j] += a[n.y & 3]; }
    return vec4f(a[0]);)"));
  EXPECT_THAT(text, HasSubstr("a[i] = float(i % 2 + (n.x << 3u) / 2);"));
  EXPECT_THAT(text, HasSubstr("min(j, 3)"));
  EXPECT_THAT(text, HasSubstr("a[n.y & 3]"));
}

TEST_F(GlslWriter, WritesPointersAndHalves) {
  const std::string text = fragment(
      wgslFragment("enable f16; var<private> total: f32; fn add(p: ptr<private, f32>) { *p += 1; }",
                   "let p = &total; add(p); let h = f16(*p); return v * f32(h);"));
  EXPECT_THAT(text, HasSubstr("void add(inout float p)"));
  EXPECT_THAT(
      text, HasSubstr("add(total);\n  mediump float h = float(total);\n  float wide = float(h);"));
}

TEST(GlslLimits, AreRefusedByNameAndPlace) {
  const auto refusal = [](const ir::Module& module) {
    return test::errorFrom([&] { write(module); });
  };
  const auto ofResource = [&](std::string_view declaration, std::string_view use) {
    return refusal(wgslFragment(fmt::format("@group(0) @binding(0) var{};", declaration),
                                fmt::format("return vec4f(f32({}));", use)));
  };
  EXPECT_THAT(ofResource("<storage> r: f32", "r"),
              testing::AllOf(testing::StartsWith("test.wgsl:1:"), HasSubstr("no storage buffers")));
  EXPECT_THAT(ofResource(" r: texture_storage_2d<r32float, read>", "textureDimensions(r).x"),
              HasSubstr("no storage textures"));
  EXPECT_THAT(ofResource(" r: texture_multisampled_2d<f32>", "textureNumSamples(r)"),
              HasSubstr("no multisampled textures"));
  EXPECT_THAT(ofResource(" r: texture_cube_array<f32>", "textureNumLayers(r)"),
              HasSubstr("no cube array"));
  EXPECT_THAT(ofResource(" r: texture_2d<f32>", "textureNumLevels(r)"), HasSubstr("mip levels"));
  EXPECT_THAT(refusal(readWgsl("@compute @workgroup_size(1) fn f() {}")),
              HasSubstr("no compute shaders"));
  const auto ofInput = [&](std::string_view input) {
    return refusal(readWgsl(
        fmt::format("@fragment fn f({}) -> @location(0) f32 {{ return f32(x); }}", input)));
  };
  EXPECT_THAT(ofInput("@builtin(sample_mask) x: u32"), HasSubstr("no sample masks"));
  EXPECT_THAT(ofInput("@location(0) @interpolate(linear) x: f32"),
              HasSubstr("no linear interpolation"));
  EXPECT_THAT(ofInput("@location(0) @interpolate(perspective, sample) x: f32"),
              HasSubstr("no per-sample"));
}

TEST_F(GlslWriter, WritesOrRefusesEachEntryPointOfTheWgslCorpus) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "MATIZ_CORPUS is not set";
  size_t accepted = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(corpus)) {
    if (file.path().extension() != ".wgsl") continue;
    const SourceFile source = readText(file.path());
    const ir::Module whole = wgsl::read({&source, 1});
    for (const ir::EntryPoint& entry : whole.entryPoints) {
      ir::Module module = whole;
      module.entryPoints = {entry};
      const std::string error = test::errorFrom([&] { written(std::move(module)); });
      accepted += error.empty() ? 1 : 0;
      if (error.empty()) continue;
      EXPECT_THAT(error, testing::AllOf(testing::StartsWith(source.name + ":"),
                                        HasSubstr("GLSL ES 3.00 has no ")));
    }
  }
  EXPECT_GT(accepted, 0);
}

}  // namespace
}  // namespace matiz::glsl
