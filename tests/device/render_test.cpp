#include <gmock/gmock.h>

#include "frame/slots.hpp"
#include "support/frames/shared_device.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::frame {
namespace {

using enum ir::TextureFormat;
using test::reds;
using test::Sketch;
using testing::ElementsAre;

class Render : public test::BackendTest {};
MATIZ_ON_EACH_BACKEND(Render);

constexpr Blend kAdd{{.dst = BlendFactor::One}, {.dst = BlendFactor::One}};

/// Each vertex is a point on a target of 4x1: its column plus its instance's, in its own shade.
Draw& addPoints(Sketch& sketch) {
  sketch.addDraw("flat in float v; out vec4 color; void main() { color = vec4(v); }", R"(
      layout(location = 0) in vec2 point;
      layout(location = 1) in ivec2 shift;
      flat out float v;
      void main() {
        v = point.y;
        gl_Position = vec4((point.x + float(shift.y) + 0.5) / 2.0 - 1.0, 0, 0, 1);
      })");
  sketch.pipeline().topology = Topology::Points;
  sketch.feed(0, {.components = 2}, sketch.addBuffer<float>({0, 10, 1, 20, 2, 30, 3, 40}));
  sketch.feed(1, {ir::Encoding::Sint, 2, 2}, sketch.addBuffer<int16_t>({9, 0, 9, -2}), true);
  return sketch.draw();
}

TEST_P(Render, GivesAnUprightPicture) {
  Sketch sketch({2, 3});
  sketch.fill("gl_FragCoord.x + 10.0 * gl_FragCoord.y");
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(25.5, 26.5, 15.5, 16.5, 5.5, 6.5));
}

TEST_P(Render, ClearsEveryColourFormat) {
  for (const ir::FormatInfo& row : ir::textureFormats()) {
    if (row.encoding == ir::Encoding::Depth || row.encoding == ir::Encoding::Snorm) continue;
    const bool isInteger = row.encoding == ir::Encoding::Uint || row.encoding == ir::Encoding::Sint;
    const Texel color = isInteger ? Texel{7, 100, 0, 2} : Texel{0.25, 1, 0.125, 1};
    Sketch sketch({1, 1}, row.format);
    sketch.pass().colors[0].clear = color;
    Image expected = Image::blank(row.format, {});
    expected.set(0, 0, 0, color);
    EXPECT_EQ(render(sketch.frame).at(0, 0), expected.at(0, 0)) << row.name;
  }
}

TEST_P(Render, KeepsTheNearestAndReadsItsDepth) {
  Sketch sketch({1, 1});
  const TextureId depth = sketch.addTarget("depth", Depth32Float);
  sketch.pass().depth = DepthAttachment{{depth}};
  for (const float farthest : {1.0F, 0.5F, 0.75F}) {
    sketch.fill(std::to_string(farthest)).viewport = Viewport{0, 0, 1, 1, 0, farthest};
    sketch.pipeline().depthStencil = {Compare::Less, true};
  }
  const auto loaded = device().load(sketch.frame);
  loaded->run();
  EXPECT_THAT(reds(loaded->read(sketch.frame.output, 0)), ElementsAre(0.5));
  EXPECT_THAT(reds(loaded->read(depth, 0)), ElementsAre(0.25));
}

TEST_P(Render, DrawsWhereTheStencilWasMarked) {
  Sketch sketch({3, 1});
  sketch.pass().depth = DepthAttachment{{sketch.addTarget("stencil", Depth24PlusStencil8)}};
  sketch.fill("1").scissor = Rect{1, 0, 1, 1};
  sketch.draw().stencilReference = 5;
  sketch.pipeline().depthStencil.front.pass = StencilOp::Replace;
  sketch.fill("2").stencilReference = 5;
  sketch.pipeline().depthStencil.front.compare = Compare::NotEqual;
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(2, 1, 2));
}

TEST_P(Render, CullsByTheWindingOfTheUprightPicture) {
  const auto shown = [](Winding front, Cull cull) {
    Sketch sketch({1, 1});
    sketch.fill("gl_FrontFacing ? 1 : 2");
    sketch.pipeline().frontFace = front;
    sketch.pipeline().cull = cull;
    return reds(render(sketch.frame))[0];
  };
  EXPECT_EQ(shown(Winding::CounterClockwise, Cull::Back), 1);
  EXPECT_EQ(shown(Winding::CounterClockwise, Cull::Front), 0);
  EXPECT_EQ(shown(Winding::Clockwise, Cull::Back), 0);
  EXPECT_EQ(shown(Winding::Clockwise, Cull::None), 2);
}

TEST_P(Render, BlendsTheChannelsThatItMayWrite) {
  Sketch sketch({1, 1});
  sketch.pass().colors[0].clear = {8, 8, 8, 1};
  sketch.fill("4, 4, 4, 0.25").blendConstant = {0.5, 0.25, 1, 1};
  const Blend blend{{BlendOp::Add, BlendFactor::Constant, BlendFactor::OneMinusSrcAlpha},
                    {BlendOp::Min}};
  sketch.pipeline().colors = {{blend, 0b1011}};
  EXPECT_THAT(render(sketch.frame).at(0, 0), ElementsAre(8, 7, 8, 0.25));
}

TEST_P(Render, ResolvesTheSamplesThatTheMaskLetsThrough) {
  for (const auto& [mask, share] : {std::pair{0b0101U, 0.5}, {0b1000U, 0.25}, {0b1111U, 1.0}}) {
    Sketch sketch({1, 1});
    sketch.pass().colors[0] = {.view = {sketch.addTarget("samples", RGBA16Float, 4)},
                               .resolve = TextureView{sketch.frame.output},
                               .store = StoreOp::Discard};
    sketch.fill("1");
    sketch.pipeline().sampleMask = mask;
    EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(share));
  }
}

TEST_P(Render, MatchesOutputsToAttachmentsByLocation) {
  Sketch sketch({1, 1});
  const TextureId untouched = sketch.addTarget("untouched", R8Unorm);
  const TextureId ids = sketch.addTarget("ids", R32Uint);
  sketch.pass().colors.push_back({.view = {untouched}, .clear = {1}});
  sketch.pass().colors.push_back({.view = {ids}});
  sketch.addDraw(R"(
      layout(location = 0) out vec4 color;
      layout(location = 2) out highp uint id;
      layout(location = 3) out vec4 dropped;
      void main() { color = vec4(3); id = 4000000001u; dropped = vec4(5); })");
  const auto loaded = device().load(sketch.frame);
  loaded->run();
  EXPECT_THAT(reds(loaded->read(sketch.frame.output, 0)), ElementsAre(3));
  EXPECT_THAT(reds(loaded->read(untouched, 0)), ElementsAre(1));
  EXPECT_THAT(reds(loaded->read(ids, 0)), ElementsAre(4000000001));
}

TEST_P(Render, ReadsAnEarlierPassOfAnotherHeight) {
  Sketch sketch({1, 2});
  const TextureId tall = sketch.frame.textures.add({.format = RGBA16Float, .size = {1, 4}});
  sketch.pass().colors[0].view = {tall};
  sketch.fill("gl_FragCoord.y");
  sketch.addPass(sketch.frame.output);
  sketch.fill("texelFetch(tall, ivec2(gl_FragCoord.xy) * ivec2(1, 3), 0) + gl_FragCoord.y",
              "uniform sampler2D tall;");
  sketch.bindTexture("tall", {tall});
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(3.5 + 1.5, 0.5 + 0.5));
}

TEST_P(Render, DrawsToOneLevelOfOneLayerOrSlice) {
  for (const ir::Dimension dimension : {ir::Dimension::D2Array, ir::Dimension::D3}) {
    Sketch sketch({1, 1});
    const TextureId stack = sketch.frame.textures.add({"stack", R16Float, dimension, {2, 2, 4}, 2});
    sketch.pass().colors[0].view = {.texture = stack, .firstLevel = 1, .firstLayer = 1};
    sketch.fill("7");
    const auto loaded = device().load(sketch.frame);
    loaded->run();
    EXPECT_EQ(loaded->read(stack, 1).at(0, 0, 0)[0], 0);
    EXPECT_EQ(loaded->read(stack, 1).at(0, 0, 1)[0], 7);
  }
}

TEST_P(Render, KeepsLayersSlicesAndFacesUpright) {
  for (const ir::Dimension dimension :
       {ir::Dimension::D2Array, ir::Dimension::D3, ir::Dimension::Cube}) {
    Sketch sketch({1, 1});
    std::vector<double> values(24);
    values[4] = 100;
    const TextureId stack = sketch.addTexture(R16Float, {2, 2, 6}, values, dimension);
    sketch.pass().colors[0] = {.view = {.texture = stack, .firstLayer = 1}, .load = LoadOp::Load};
    sketch.fill("gl_FragCoord.y");
    sketch.pipeline().colors = {{kAdd}};
    const auto loaded = device().load(sketch.frame);
    loaded->run();
    loaded->run();
    const std::vector<double> texels = reds(loaded->read(stack, 0));
    EXPECT_THAT(std::span(&texels[4], 4), ElementsAre(101.5, 1.5, 0.5, 0.5));
  }
}

TEST_P(Render, CountsViewportsAndScissorsFromTheTop) {
  Sketch sketch({1, 4});
  sketch.fill("1").viewport = Viewport{0, 0, 1, 3};
  sketch.fill("2").scissor = Rect{0, 1, 1, 1};
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(1, 2, 1, 0));
}

TEST_P(Render, TakesAFlatVaryingFromTheFirstVertex) {
  Sketch sketch({2, 1});
  sketch.addDraw("flat in int v; out vec4 color; void main() { color = vec4(v); }", R"(
      flat out int v;
      void main() {
        v = gl_VertexID + 10;
        gl_Position = vec4((gl_VertexID & 1) * 2 - 1, (gl_VertexID & 2) - 1, 0, 1);
      })");
  sketch.pipeline().topology = Topology::TriangleStrip;
  sketch.pipeline().cull = Cull::Back;
  sketch.draw().count = 4;
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(10, 11));
  sketch.draw().indices =
      Indices{{sketch.addBuffer<uint16_t>({2, 0, 1, 0xFFFF, 3, 2, 1, 0})}, IndexFormat::Uint16};
  sketch.draw().count = 7;
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(12, 13));
}

TEST_P(Render, NeedsNoFragmentStageForDepth) {
  Sketch sketch({1, 1}, Depth16Unorm);
  sketch.pass() = {.depth = DepthAttachment{{sketch.frame.output}}};
  sketch.fill("1");
  sketch.pipeline().fragment.reset();
  sketch.pipeline().depthStencil = {Compare::Less, true};
  EXPECT_NEAR(reds(render(sketch.frame))[0], 0.5, 1e-4);
}

TEST_P(Render, LinksStagesOfDifferentModules) {
  Sketch sketch({1, 1});
  const std::string cover =
      "gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 0) * 4.0 - vec4(1, 1, 0, -1);";
  sketch.addDraw("in float one; out vec4 color; void main() { color = vec4(one); }",
                 "uniform vec2 u; out float one; void main() { one = u.y;" + cover + "}");
  const Shader vertex = sketch.pipeline().vertex;
  sketch.pass().draws.clear();
  sketch.addDraw(
      "uniform float u; in float two; out vec4 color; void main() { color = vec4(two + u); }",
      "out float two; void main() { two = 0.0;" + cover + "}");
  sketch.pipeline().vertex = vertex;
  sketch.bindUniforms(sketch.addBuffer<float>({1, 20, 0, 0}));
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(21));
}

TEST_P(Render, BindsABlockAsACopyLeftIt) {
  Sketch sketch({1, 1});
  sketch.fill("a + b[1]", "layout(std140) uniform Block { float a; float b[2]; };");
  std::vector<float> values(76);
  values[64] = 1;
  const BufferId block = sketch.addBuffer(values);
  const ir::BindingPoint point = slotsOf(sketch.pipeline()).at(0).point;
  sketch.draw().bindings.push_back({point, BufferRange{block, 256}});
  sketch.frame.steps.emplace(sketch.frame.steps.begin(),
                             BufferCopy{{sketch.addBuffer<float>({9, 20}), 4}, block, 256 + 32});
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(21));
}

TEST_P(Render, RepeatsAnAttributeWithNoStride) {
  Sketch sketch({4, 1});
  Draw& draw = addPoints(sketch);
  sketch.pipeline().vertexLayouts[0].stride = 0;
  sketch.pipeline().colors = {{kAdd}};
  draw.vertexBuffers[0].offset = 16;
  draw.firstInstance = 1;
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(90, 0, 0, 0));
}

TEST_P(Render, IgnoresLowPrecisionOnASoftwareDriver) {
  if (!device().info().software) GTEST_SKIP() << "a GPU may compute in halves";
  Sketch sketch({1, 1}, R32Float);
  sketch.fill("x * x", "uniform mediump float x;");
  sketch.bindUniforms(sketch.addBuffer<float>({1001, 0, 0, 0}));
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(1002001));
}

TEST_P(Render, DrawsInstances) {
  Sketch sketch({4, 1});
  Draw& draw = addPoints(sketch);
  draw.first = 3;
  draw.count = 1;
  draw.instanceCount = 2;
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(0, 40, 0, 40));
}

TEST_P(Render, DrawsByIndex) {
  Sketch sketch({4, 1});
  addPoints(sketch).indices =
      Indices{{sketch.addBuffer<uint16_t>({1, 0, 2, 0, 2})}, IndexFormat::Uint16, 1};
  sketch.draw().first = 2;
  sketch.pipeline().colors = {{kAdd}};
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(0, 20, 0, 80));
}

TEST_P(Render, TakesItsCountsFromABuffer) {
  Sketch sketch({4, 1});
  addPoints(sketch).indirect = BufferRange{sketch.addBuffer<uint32_t>({99, 2, 1, 1, 0, 0}), 4};
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(0, 20, 30, 0));
  sketch.draw().indices = Indices{{sketch.addBuffer<uint32_t>({1, 0, 3})}};
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(10, 0, 0, 40));
}

TEST_P(Render, SeesAWriteBetweenTwoPasses) {
  Sketch sketch({1, 1});
  const BufferId uniforms = sketch.addBuffer<float>({1, 0, 0, 0});
  sketch.fill("shade", "uniform float shade;");
  sketch.bindUniforms(uniforms);
  sketch.pipeline().colors = {{kAdd}};
  RenderPass again = sketch.pass();
  again.colors[0].load = LoadOp::Load;
  sketch.frame.steps.emplace_back(BufferWrite{uniforms, 0, test::bytesOf<float>({10})});
  sketch.frame.steps.emplace_back(again);
  const auto loaded = device().load(sketch.frame);
  loaded->run();
  loaded->run();
  EXPECT_THAT(reds(loaded->read(sketch.frame.output, 0)), ElementsAre(11));
}

}  // namespace
}  // namespace matiz::frame
