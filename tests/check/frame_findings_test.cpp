// Each finding about what a frame draws, reads and keeps: where it fires, and a near miss.

#include <fmt/core.h>

#include "check/checked.hpp"
#include "scene/parse.hpp"

namespace matiz::study::check {
namespace {

class Layers : public Checked {
 protected:
  /// Four layers that fill the screen, whose depth is `depth` of the instance `i`.
  std::vector<std::string> draw(const std::string& depth, const std::string& body) {
    options.instanceCount = 4;
    options.depthTest = true;
    folder.write(
        "layers.vert",
        fmt::format(
            "#version 300 es\nvoid main() {{ float i = float(gl_InstanceID);\n"
            "gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, {}, 1); }}",
            depth));
    return run(
        "layers.frag",
        "#version 300 es\nprecision highp float; out vec4 c;\nvoid main() { c = gl_FragCoord;\n" +
            body + "\n}");
  }

  static constexpr const char* kNearestFirst = "i * .1";
  static constexpr const char* kFarthestFirst = "-i * .1";
};

TEST_F(Layers, Overdraw) {
  EXPECT_THAT(draw(kFarthestFirst, ""), ElementsAre("overdraw:3:warning"));
  EXPECT_EQ(first().cost.amount, 3 * 32 * 32);
  EXPECT_THAT(first().fix, HasSubstr("front to back"));
  EXPECT_THAT(draw(kNearestFirst, ""), IsEmpty());
}

TEST_F(Layers, ADepthWriteCostsTheEarlyTest) {
  EXPECT_THAT(draw(kNearestFirst, "gl_FragDepth = gl_FragCoord.z * .5;"),
              ElementsAre("late-depth-test:4:warning"));
  EXPECT_EQ(first().cost.amount, 3 * 32 * 32);
  EXPECT_THAT(draw(kFarthestFirst, "gl_FragDepth = gl_FragCoord.z * .5;"),
              ElementsAre("overdraw:3:warning", "late-depth-test:4:note"));
  draw(kNearestFirst, "float z = gl_FragCoord.z; gl_FragDepth = z;");
  EXPECT_EQ(first().fix, "Remove the write.");
}

TEST_F(Checked, AnIdleDepthWriteIsSeenThroughAWgslStruct) {
  const auto writing = [&](const std::string& depth) {
    return run("a.wgsl",
               "struct Out { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }\n"
               "@fragment fn main(@builtin(position) p: vec4f) -> Out {\n"
               "var out: Out; out.color = p; out.depth = " +
                   depth + "; return out; }");
  };
  options.depthTest = true;
  EXPECT_THAT(writing("p.z"), ElementsAre("late-depth-test:3:warning"));
  EXPECT_EQ(first().fix, "Remove the write.");
  EXPECT_THAT(writing("p.z * .5"), ElementsAre("late-depth-test:3:note"));
}

TEST_F(Layers, ADiscardCostsItOnAPhone) {
  const std::string discard = "if (c.x < 0.) discard;";
  EXPECT_THAT(draw(kNearestFirst, discard), ElementsAre("late-depth-test:4:note"));
  simulation.profile = sim::phoneProfile();
  EXPECT_THAT(draw(kNearestFirst, discard), ElementsAre("late-depth-test:4:warning"));
  EXPECT_EQ(first().cost.share, 0.75);
  EXPECT_THAT(draw(kFarthestFirst, discard), ElementsAre("overdraw:3:warning"))
      << "nothing is hidden";
}

TEST_F(Checked, AStorageWriteCostsTheEarlyTest) {
  options.instanceCount = 4;
  const std::string shader = R"(@group(0) @binding(0) var<storage, read_write> seen: array<u32>;
@vertex fn vs(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(v % 2) * 4 - 1, f32(v / 2) * 4 - 1, f32(i) * .1, 1); }
@fragment fn fs() -> @location(0) vec4f {
  seen[0] = 1; return vec4f(1); })";
  EXPECT_THAT(run("a.wgsl", shader), ElementsAre("overdraw:4:warning"));
  options.depthTest = true;
  EXPECT_THAT(run("a.wgsl", shader), ElementsAre("late-depth-test:5:warning"));
}

TEST_F(Checked, TinyTriangles) {
  const auto grid = [&](int cell) {
    const int side = 64 / cell;
    options.size = {64, 64};
    options.vertexCount = 6 * side * side;
    return vertex(fmt::format(
        "out float shade;\nvoid main() {{ int cell = gl_VertexID / 6, corner = gl_VertexID % 6;\n"
        "vec2 at = vec2(cell % {0} + (0x32 >> corner & 1), cell / {0} + (0x2C >> corner & 1));\n"
        "shade = at.x; gl_Position = vec4(at * 2. / {0}. - 1., 0, 1); }}",
        side));
  };
  EXPECT_THAT(grid(2), ElementsAre("tiny-triangles:3:warning"));
  EXPECT_EQ(first().cost.amount, 64 * 64) << "two lanes a pixel";
  EXPECT_THAT(grid(8), IsEmpty());
  options.samples = 4;
  EXPECT_THAT(grid(1), ElementsAre("tiny-triangles:3:warning"))
      << "two fragments a pixel, and no overdraw";
}

TEST_F(Checked, AModelsFindingsHaveNoLineInOurMaterial) {
  EXPECT_THAT(run("scene.toml", "version = 1\n[[pass]]\nname = 'ball'\nmeshes = 'sphere'"),
              ElementsAre("tiny-triangles:0:warning"));
}

TEST_F(Checked, ScatteredReads) {
  const auto read = [&](const std::string& size, const std::string& address) {
    options.textures = {
        scene::parseTextureSetting("iChannel0=noise:" + size + ":rgba8unorm,nearest")};
    return image("c = texture(iChannel0, p / 512.);\nc += texture(iChannel0, " + address + ");");
  };
  const std::string hash = "fract(sin(p.x * 7. + p.yy * vec2(13, 29)) * 437.)";
  EXPECT_THAT(read("512x512", hash), ElementsAre("scattered-reads:3:warning"));
  EXPECT_GT(first().cost.share, 0.7);
  EXPECT_THAT(read("512x512", "p.yx / 512."), IsEmpty());
  EXPECT_THAT(read("16x16", hash), IsEmpty()) << "it fits the cache";
}

TEST_F(Checked, HalvingAnImageIsNotScatteredButSkippingThroughOneIs) {
  const auto shrink = [&](const std::string& size) {
    options.textures = {
        scene::parseTextureSetting("iChannel0=noise:" + size + ":rgba8unorm,linear")};
    return image("c = texture(iChannel0, p / 32.);");
  };
  EXPECT_THAT(shrink("64x64"), IsEmpty());
  EXPECT_THAT(shrink("256x256"), ElementsAre("scattered-reads:2:warning"));
  EXPECT_THAT(first().fix, HasSubstr("mips"));
}

TEST_F(Checked, WasteInAMinorPassIsANote) {
  folder.write("small.frag",
               "uniform float t; void main() { vec4 c = vec4(t);\nfor (int i = 0; i < 4; i++) c = "
               "sin(c);\ngl_FragColor = c; }");
  folder.write("large.frag", "void main() { gl_FragColor = sin(gl_FragCoord); }");
  const auto at = [&](const std::string& side) {
    return run("scene.toml", fmt::format("version = 1\npass = [{{ shader = 'small.frag', size = "
                                         "[{0}, {0}] }}, {{ shader = 'large.frag' }}]",
                                         side));
  };
  options.size = {128, 128};
  EXPECT_THAT(at("8"), ElementsAre("hoistable-work:2:note"));
  EXPECT_THAT(at("64"), ElementsAre("hoistable-work:2:warning"));
}

TEST_F(Checked, ScatteredReadsOfABuffer) {
  options.buffers = {scene::parseBufferSetting("data=zeros:65536"),
                     scene::parseBufferSetting("sums=zeros:1024")};
  options.workgroups = {16, 1, 1};
  const auto read = [&](int stride) {
    return run("a.wgsl", fmt::format(R"(@group(0) @binding(0) var<storage> data: array<f32>;
@group(0) @binding(1) var<storage, read_write> sums: array<f32>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
  sums[id.x] = data[id.x * {}]; }})",
                                     stride));
  };
  EXPECT_THAT(read(64), ElementsAre("scattered-reads:4:warning"));
  EXPECT_EQ(first().cost.amount, 1024 * (64 - 4));
  EXPECT_THAT(read(1), IsEmpty());
}

TEST_F(Checked, AnUnfilterableFormat) {
  const auto read = [&](const std::string& texture) {
    options.textures = {scene::parseTextureSetting("iChannel0=noise:32x32:" + texture)};
    return image("c = texture(iChannel0, p / 32.);");
  };
  EXPECT_THAT(read("rgba32float,linear"), ElementsAre("unfilterable-format:2:warning"));
  EXPECT_THAT(first().message, HasSubstr("float32-filterable"));
  EXPECT_THAT(read("rgba32float,nearest"), IsEmpty());
  EXPECT_THAT(read("rgba16float,linear"), IsEmpty());

  // A scene file refuses this by itself, and a capture does not.
  scene.frame.textures[counts.passes[0].counts.traffic[0].texture].format =
      ir::TextureFormat::Depth32Float;
  EXPECT_EQ(findings(scene, counts).at(0).severity, Severity::Error);
}

class GBuffer : public Checked {
 protected:
  /// Two targets, `a` and `b`, and a second pass that shows `shown`.
  std::vector<std::string> light(const std::string& format, const std::string& shown,
                                 int samples = 1) {
    folder.write("fill.frag",
                 "#version 300 es\nprecision highp float;\nlayout(location = 0) out vec4 a; "
                 "layout(location = 1) out vec4 b;\n"
                 "void main() {\na = gl_FragCoord;\nb = -gl_FragCoord; }");
    folder.write("light.frag",
                 "#version 300 es\nprecision highp float; uniform sampler2D a, b; out vec4 c;\n"
                 "vec4 at(sampler2D map) { return texelFetch(map, ivec2(gl_FragCoord), 0); }\n"
                 "void main() { ivec2 p = ivec2(gl_FragCoord); vec4 A = texelFetch(a, p, 0), B = "
                 "texelFetch(b, p, 0);\nc = " +
                     shown + "; }");
    return run("scene.toml", fmt::format("version = 1\npass = [{{ shader = 'fill.frag', format = "
                                         "'{}', samples = {} }}, {{ shader = 'light.frag' }}]",
                                         format, samples));
  }
};

TEST_F(GBuffer, AFatMultisampledOne) {
  EXPECT_THAT(light("rgba16float", "A + B", 4), ElementsAre("multisampled-gbuffer:4:warning"));
  EXPECT_THAT(first().message, HasSubstr("64 bytes a pixel, 65.5 kB in all"));
  EXPECT_THAT(light("rgba16float", "A + B"), IsEmpty());
  EXPECT_THAT(light("rgba8unorm", "A + B", 4), IsEmpty());
}

TEST_F(GBuffer, ChannelsThatNothingReads) {
  EXPECT_THAT(light("rgba8unorm", "vec4(A.rgb, B.g)"), ElementsAre("unread-channels:6:warning"));
  EXPECT_EQ(first().message, "Later passes read only .g of 'b' (rgba8unorm).");
  EXPECT_THAT(first().fix, HasSubstr("free channels of 'a'"));
  EXPECT_EQ(first().cost.amount, 32 * 32 * 4);
  EXPECT_THAT(light("rgba16float", "A + B.xyxy"), ElementsAre("unread-channels:6:warning"));
  EXPECT_THAT(first().fix, HasSubstr("rg16float"));
  EXPECT_THAT(light("rgba8unorm", "at(b)"), ElementsAre("unread-channels:5:warning"));
  EXPECT_THAT(first().message, HasSubstr("No pass reads 'a'"));
  EXPECT_THAT(light("rgba8unorm", "vec4(A.rgb + B.rgb, 1)"), IsEmpty())
      << "nothing narrower holds three";
}

TEST_F(Checked, AChannelThatTheNextFrameReadsIsRead) {
  folder.write("show.frag",
               "uniform sampler2D state; varying vec2 uv; void main() { gl_FragColor = "
               "texture2D(state, uv).rrrr; }");
  const auto feedBack = [&](const std::string& channels) {
    folder.write(
        "state.frag",
        "uniform sampler2D old; varying vec2 uv; void main() { gl_FragColor = texture2D(old, uv)." +
            channels + "; }");
    return run("scene.toml",
               "version = 1\nwarm_up = 0\npass = [{ shader = 'state.frag', bind.old = { from = "
               "'state', previous = true } }, { shader = 'show.frag' }]");
  };
  EXPECT_THAT(feedBack("gbar"), IsEmpty());
  EXPECT_THAT(feedBack("rrrr"), ElementsAre("unread-channels:1:warning"));
}

}  // namespace
}  // namespace matiz::study::check
