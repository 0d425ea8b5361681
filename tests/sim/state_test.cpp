// Each piece of pipeline state, judged by a WebGPU driver.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "sim/drawing.hpp"
#include "support/frames/shared_device.hpp"

namespace matiz::sim {
namespace {

using namespace frame;
using Format = ir::TextureFormat;

constexpr Extent kSize{97, 70};

class LikeWebGpu : public testing::TestWithParam<uint32_t> {
 protected:
  void SetUp() override {
    if (driver_ == nullptr) GTEST_SKIP() << "WebGPU has no device";
  }

  void expectSameImage(const Drawing& drawing, double least = 0.995) const {
    const Image ours = drawing.image();
    EXPECT_LT(matchingShare(ours, Image::blank(ours.format, ours.size)), 0.97);
    EXPECT_GE(matchingShare(ours, test::renderOn(*driver_, drawing.frame)), least);
  }

  static Drawing blank(Format format = Format::RGBA16Float) {
    return Drawing(kSize, GetParam(), format);
  }

 private:
  device::Device* driver_ = test::sharedDevice(device::Backend::WebGpu);
};
INSTANTIATE_TEST_SUITE_P(, LikeWebGpu, testing::Values(1, 4),
                         [](const auto& test) { return fmt::format("{}x", test.param); });

TEST_P(LikeWebGpu, Interpolates) {
  for (const char* kind : {"perspective", "linear", "flat", "linear, sample"}) {
    SCOPED_TRACE(kind);
    Drawing drawing = blank();
    drawing.addRandom(60, 0.7F, Drawing::kShowColor, fmt::format("@interpolate({})", kind));
    expectSameImage(drawing);
  }
}

TEST_P(LikeWebGpu, GivesPositionFacingAndDerivatives) {
  Drawing drawing = blank();
  drawing
      .addRandom(60, 0.7F, R"(
      @fragment fn f(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
        return vec4f(in.position.zw, f32(front), dpdx(in.position.x) + dpdy(in.position.y * 2));
      })")
      .viewport = Viewport{5, 3, 80, 60, 0.25, 0.5};
  expectSameImage(drawing);
}

TEST_P(LikeWebGpu, ClipsBehindTheEye) {
  Drawing drawing = blank();
  drawing.addWgsl(R"(
      struct V { @builtin(position) p: vec4f, @location(0) ground: vec2f }
      @vertex fn v(@builtin(vertex_index) i: u32) -> V {
        let g = array(vec2f(-90, -20), vec2f(90, -20), vec2f(0, 30))[i];
        return V(vec4f(g.x, -1, g.y - 0.1, g.y), g);
      }
      @fragment fn f(in: V) -> @location(0) vec4f { return in.ground.xyxy; })");
  expectSameImage(drawing, 0.99);
}

TEST_P(LikeWebGpu, TestsDepthInEveryFormatAndWay) {
  const std::array formats{Format::Depth16Unorm, Format::Depth24Plus, Format::Depth24PlusStencil8,
                           Format::Depth32Float, Format::Depth32FloatStencil8};
  for (size_t i = 0; i < formats.size(); ++i) {
    SCOPED_TRACE(ir::info(formats[i]).name);
    Drawing drawing = blank();
    drawing.addDepth(formats[i]);
    drawing.pass().depth->clear = 0.5;
    drawing.addRandom(60, 0.7F);
    drawing.pipeline().depthStencil = {i % 2 == 0 ? Compare::Less : Compare::GreaterEqual, true};
    RenderPass again = drawing.pass();
    again.depth->load = LoadOp::Load;
    again.draws[0].pipeline = drawing.frame.renderPipelines.add(RenderPipeline(drawing.pipeline()));
    drawing.frame.steps.emplace_back(again);
    drawing.pipeline().depthStencil = {Compare::Equal};
    expectSameImage(drawing);
  }
}

TEST_P(LikeWebGpu, BiasesDepthBySlope) {
  for (const DepthStencilState& state :
       {DepthStencilState{.biasSlope = -9}, {.biasSlope = 9, .biasClamp = 0.02F}}) {
    Drawing drawing = blank();
    drawing.addDepth(Format::Depth24PlusStencil8);
    drawing.pass().depth->clear = 0.5;
    // Away from 0 and 1, where Mesa clamps the depths of corners.
    drawing.addRandom(90, 0.7F).viewport = Viewport{0, 0, 97, 70, 0.4, 0.6};
    drawing.pipeline().depthStencil = state;
    drawing.pipeline().depthStencil.compare = Compare::Less;
    expectSameImage(drawing);
  }
}

TEST_P(LikeWebGpu, AppliesEveryStencilOperation) {
  const auto op = [](uint32_t i) { return static_cast<StencilOp>(i % 8); };
  for (uint32_t i = 0; i < 8; i += 2) {
    SCOPED_TRACE(i);
    Drawing drawing = blank();
    drawing.addDepth(Format::Depth24PlusStencil8);
    drawing.pass().depth->stencilClear = 1;
    drawing
        .addRandom(90, 0.7F, R"(@fragment fn f(in: Varyings) -> @location(0) vec4f {
        if in.color.a < 0.3 { discard; }
        return in.color;
      })")
        .stencilReference = 2;
    drawing.pipeline().depthStencil = {.compare = Compare::Less,
                                       .write = true,
                                       .front = {Compare::Greater, op(i), op(i + 3), op(i + 6)},
                                       .back = {Compare::NotEqual, op(i + 1), op(i + 4), op(i + 7)},
                                       .stencilReadMask = 0x83,
                                       .stencilWriteMask = 0xF7};
    drawing.fill("1").stencilReference = 1;
    drawing.pipeline().depthStencil.front.compare = Compare::Less;
    expectSameImage(drawing);
  }
}

TEST_P(LikeWebGpu, BlendsOverlapsInOrder) {
  const auto factor = [](uint32_t i) { return static_cast<BlendFactor>(i % 13); };
  for (uint32_t i = 0; i < 7; ++i) {
    SCOPED_TRACE(i);
    Drawing drawing = blank();
    drawing.pass().colors[0].clear = {0.5, 0.25, 0.75, 0.5};
    drawing.addRandom(600, 0.1F).blendConstant = {0.2, 0.9, 0.5, 0.4};
    const BlendComponent alpha = i < 2 ? BlendComponent{i == 0 ? BlendOp::Min : BlendOp::Max,
                                                        BlendFactor::One, BlendFactor::One}
                                       : BlendComponent{BlendOp::Add, factor(i + 8), factor(i + 1)};
    drawing.pipeline().colors = {
        {Blend{{static_cast<BlendOp>(i % 3), factor(i + 6), factor(i)}, alpha}, i == 3 ? 5U : 15U}};
    expectSameImage(drawing);
  }
}

TEST_P(LikeWebGpu, WritesAndResolvesNarrowFormats) {
  for (const Format format :
       {Format::R8Unorm, Format::RG8Unorm, Format::BGRA8Unorm, Format::RGB10A2Unorm}) {
    SCOPED_TRACE(ir::info(format).name);
    Drawing drawing = blank(format);
    drawing.addRandom(60, 0.5F,
                      "@fragment fn f(in: Varyings) -> @location(0) vec4f { return "
                      "vec4f(in.color.rgb * 2 - 0.5, 1); }");
    drawing.pipeline().colors = {{.writeMask = 0b0101}};
    expectSameImage(drawing);
  }
}

TEST_P(LikeWebGpu, TakesDepthAndSamplesFromTheShader) {
  Drawing drawing = blank();
  drawing.addDepth();
  drawing.addRandom(60, 0.7F, R"(
      struct Out { @location(0) c: vec4f, @builtin(frag_depth) z: f32, @builtin(sample_mask) m: u32 }
      @fragment fn f(in: Varyings) -> Out { return Out(in.color, in.color.r, u32(in.position.x) | 1); })");
  drawing.pipeline().depthStencil = {Compare::Less, true};
  expectSameImage(drawing);
}

// WebGPU leaves the exact pixels of a line to the driver.
TEST_P(LikeWebGpu, DrawsPointsAndLines) {
  for (const Topology topology : {Topology::Points, Topology::Lines, Topology::LineStrip}) {
    Drawing drawing = blank();
    drawing.addRandom(topology == Topology::Points ? 600 : 30, 0.5F, Drawing::kShowColor,
                      "@interpolate(flat)");
    drawing.pipeline().topology = topology;
    expectSameImage(drawing, 0.98);
  }
}

// At x pixels from the left, 1 / w is 1 + x, and the varying is x / (1 + x).
TEST(Multisampling, ShadesEachSampleAtItsOwnPlace) {
  Drawing drawing({1, 1}, 4, Format::R32Float);
  drawing.addWgsl(R"(
      struct V { @builtin(position) p: vec4f, @location(0) @interpolate(perspective, sample) x: f32 }
      @vertex fn v(@builtin(vertex_index) i: u32) -> V {
        let at = array(vec2f(0, -9), vec2f(0, 9), vec2f(3, 0))[i];
        let w = 1 / (1 + at.x);
        return V(vec4f(at.x * 2 - 1, at.y, 0, 1) * w, at.x * w);
      }
      @fragment fn f(in: V, @builtin(sample_index) s: u32) -> @location(0) f32 {
        return in.x * f32(s);
      })");
  EXPECT_EQ(drawing.count().work.fragments, 4);
  EXPECT_NEAR(drawing.image().at(0, 0)[0], ((7.0 / 15) + (2 * 1.0 / 9) + (3 * 5.0 / 13)) / 4, 1e-6);
}

TEST(DepthBias, CountsInStepsOfTheFormat) {
  for (const auto& [format, step] :
       {std::pair{Format::Depth32Float, 0x1p-24}, {Format::Depth16Unorm, 0x1p-16}}) {
    Drawing drawing({1, 1});
    drawing.addDepth(format);
    drawing.fill("1");
    drawing.pipeline().depthStencil = {.write = true, .bias = 100};
    const Image depth = simulate(drawing.frame).memory.read(drawing.pass().depth->view.texture, 0);
    EXPECT_NEAR(depth.at(0, 0)[0], 0.5 + (100 * step), 0.6 * step);
  }
}

TEST(Multisampling, TurnsAlphaIntoCoverage) {
  Drawing drawing({5, 1}, 4);
  drawing.fill("1, 1, 1, floor(gl_FragCoord.x) / 4.0");
  drawing.pipeline().alphaToCoverage = true;
  EXPECT_THAT(test::reds(drawing.image()), testing::ElementsAre(0, 0.25, 0.5, 0.75, 1));
}

TEST(Points, HaveTheSizeAndCoordinatesOfGl) {
  Drawing drawing({3, 2});
  drawing
      .addDraw("out vec4 c; void main() { c = vec4(gl_PointCoord.x + 8.0 * gl_PointCoord.y); }",
               "void main() { gl_Position = vec4(1, 0, 0, 3); gl_PointSize = 2.0; }")
      .count = 1;
  drawing.pipeline().topology = Topology::Points;
  EXPECT_THAT(test::reds(drawing.image()),
              testing::Pointwise(testing::DoubleNear(0.01), {0.0, 2.25, 2.75, 0.0, 6.25, 6.75}));
}

}  // namespace
}  // namespace matiz::sim
