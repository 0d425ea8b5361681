#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/frames/shared_device.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::frame {
namespace {

using enum ir::TextureFormat;
using ir::Dimension;
using test::reds;
using test::Sketch;
using testing::ElementsAre;
using testing::HasSubstr;

class Textures : public test::BackendTest {
 protected:
  /// Draws the one pixel with `call`, which reads `t`.
  void sample(const std::string& type, std::string_view call, TextureView view,
              Filter filter = Filter::Nearest) {
    sketch.pass().draws.clear();
    sketch.fill(call, "uniform highp " + type + " t;");
    sketch.bindTexture("t", view, filter);
  }
  double red() const { return reds(render(sketch.frame))[0]; }

  Sketch sketch{{1, 1}};
};
MATIZ_ON_EACH_BACKEND(Textures);

TEST_P(Textures, AreFilteredAndWrappedAsTheSamplerSays) {
  sample("sampler2D", "texture(t, vec2(1.125, 0.5))", {sketch.addTexture(R16Float, {2}, {4, 8})},
         Filter::Linear);
  EXPECT_EQ(red(), 8);
  sketch.sampler().wrap[0] = Wrap::Repeat;
  EXPECT_EQ(red(), 5);
}

TEST_P(Textures, Of32BitFloatsNeedNoFilteringForANearestSampler) {
  sample("sampler2D", "texture(t, vec2(0.6))", {sketch.addTexture(RGBA32Float, {2}, {4, 8})});
  EXPECT_EQ(red(), 8);
}

TEST_P(Textures, ThatCannotBeFilteredSayWhatToDo) {
  if (GetParam() == device::Backend::Sim) GTEST_SKIP() << "the simulator filters depth too";
  sample("sampler2D", "texture(t, vec2(0.6))", {sketch.addTexture(Depth32Float, {2}, {0, 0.5})});
  EXPECT_EQ(red(), 0.5);
  sketch.sampler().magFilter = Filter::Linear;
  EXPECT_THAT(test::errorFrom([&] { red(); }),
              HasSubstr("cannot filter 't', which is depth32float; give it a nearest sampler"));
}

TEST_P(Textures, HaveTheirMipLevels) {
  const TextureId id = sketch.addTexture(R16Float, {4}, {1, 3, 5, 7}, Dimension::D2, true);
  sample("sampler2D", "textureLod(t, vec2(0), 1.0)", {id});
  EXPECT_EQ(red(), 2);
  sample("sampler2D", "textureLod(t, vec2(0), 1.0)", {.texture = id, .firstLevel = 1});
  EXPECT_EQ(red(), 4);
}

TEST_P(Textures, HaveLayersSlicesAndFaces) {
  const std::vector<double> values{1, 2, 3, 4, 5, 6};
  const TextureId layers = sketch.addTexture(R16Float, {1, 1, 6}, values, Dimension::D2Array);
  sample("sampler2DArray", "texture(t, vec3(0, 0, 2))", {layers});
  EXPECT_EQ(red(), 3);
  sample("sampler2D", "texture(t, vec2(0))", {.texture = layers, .firstLayer = 4, .layers = 1});
  EXPECT_EQ(red(), 5);
  sample("samplerCube", "texture(t, vec3(0, -1, 0))", {layers});
  EXPECT_EQ(red(), 4);
  sample("sampler3D", "texture(t, vec3(0.9))",
         {sketch.addTexture(R16Float, {1, 1, 6}, values, Dimension::D3)});
  EXPECT_EQ(red(), 6);
}

TEST_P(Textures, KeepTheirRowsHoweverTheyAreViewed) {
  std::vector<double> values(24);
  values[0] = 7;  // The top left of the first layer, which faces +X.
  for (const Dimension stored : {Dimension::D2Array, Dimension::Cube}) {
    const TextureId id = sketch.addTexture(R16Float, {2, 2, 6}, values, stored);
    sample("sampler2DArray", "texture(t, vec3(0, 1, 0))", {id});
    EXPECT_EQ(red(), 7);
    sample("samplerCube", "texture(t, vec3(1, 0.5, 0.5))", {id});
    EXPECT_EQ(red(), 7);
  }
  sample("sampler3D", "texture(t, vec3(0))",
         {sketch.addTexture(R16Float, {2, 2, 6}, values, Dimension::D3)});
  EXPECT_EQ(red(), 7);
}

TEST_P(Textures, AreReadAtSomeLevelsWhileAnotherIsDrawn) {
  const TextureId id = sketch.addTexture(R16Float, {4}, {1, 3, 5, 7}, Dimension::D2, true);
  sketch.pass().colors[0].view = {.texture = id, .firstLevel = 2};
  sketch.fill("texture(a, vec2(0)) + 10.0 * texture(b, vec2(0))", "uniform sampler2D a, b;");
  sketch.bindTexture("a", {id, 0, 1});
  sketch.bindTexture("b", {id, 1, 1});
  const auto loaded = device().load(sketch.frame);
  loaded->run();
  EXPECT_THAT(reds(loaded->read(id, 2)), ElementsAre(21));
}

TEST_P(Textures, OfEveryColourFormatAreCopiedAndReadBack) {
  for (const ir::FormatInfo& row : ir::textureFormats()) {
    if (row.encoding == ir::Encoding::Depth) continue;
    Image image = Image::blank(row.format, {1, 3});
    image.set(0, 0, 0, {1, 0.5, 0, 1});
    Sketch copying({2, 3}, row.format);
    const TextureId from =
        copying.frame.textures.add(makeTexture("from", image, Dimension::D2, false));
    copying.frame.steps = {TextureCopy{{from}, {copying.frame.output, 0, {1, 1}}, {1, 2}}};
    Image expected = Image::blank(row.format, {2, 3});
    expected.set(1, 1, 0, image.at(0, 0));
    EXPECT_TRUE(render(copying.frame).bytes == expected.bytes) << row.name;
  }
}

TEST_P(Textures, HoldIntegers) {
  sample("isampler2D", "texelFetch(t, ivec2(1, 0), 0)", {sketch.addTexture(R8Sint, {2}, {1, -9})});
  EXPECT_EQ(red(), -9);
}

TEST_P(Textures, OfEveryDepthFormatAreCompared) {
  for (const ir::TextureFormat format :
       {Depth16Unorm, Depth24Plus, Depth24PlusStencil8, Depth32Float}) {
    sample("sampler2DShadow", "texture(t, vec3(0, 0, 0.5)), texture(t, vec3(1, 0, 0.5)), 0, 0",
           {sketch.addTexture(format, {2}, {0.49, 0.51})});
    sketch.sampler().compare = Compare::Less;
    EXPECT_THAT(render(sketch.frame).at(0, 0), ElementsAre(0, 1, 0, 0)) << ir::info(format).name;
  }
}

TEST_P(Textures, KeepTheStencilOfTheirContents) {
  Image marked = Image::blank(Depth24PlusStencil8, {});
  marked.set(0, 0, 0, {1, 5});
  sketch.pass().depth = DepthAttachment{
      .view = {sketch.frame.textures.add(makeTexture("marked", marked, Dimension::D2, false))},
      .stencilLoad = LoadOp::Load};
  sketch.fill("1").stencilReference = 5;
  sketch.pipeline().depthStencil.front = {.compare = Compare::Equal, .pass = StencilOp::Zero};
  const auto loaded = device().load(sketch.frame);
  loaded->run();
  loaded->run();
  EXPECT_THAT(reds(loaded->read(sketch.frame.output, 0)), ElementsAre(1));
}

TEST_P(Textures, ArriveWholeWhenSentInPieces) {
  const Extent size{1001, 2500};
  std::vector<uint32_t> values(size.texels());
  for (size_t i = 0; i < values.size(); ++i) values[i] = i;
  const Image image{R32Uint, size, *test::bytesOf(values)};
  const TextureId large =
      sketch.frame.textures.add(makeTexture("large", image, Dimension::D2, false));
  const TextureId corner = sketch.addTarget("corner", R32Uint);
  sketch.frame.steps.emplace_back(TextureCopy{{large, 0, {1000, 2499}}, {corner}, {}});
  const auto loaded = device().load(sketch.frame);
  loaded->run();
  EXPECT_THAT(reds(loaded->read(corner, 0)), ElementsAre(values.back()));
  EXPECT_TRUE(loaded->read(large, 0).bytes == image.bytes);
}

TEST_P(Textures, AreStoredToByAComputePass) {
  if (!hasCompute()) GTEST_SKIP() << "GLES has no compute passes";
  ir::Module module;
  const ir::TypeId type = module.types.texture(
      {.dimension = Dimension::D1, .storageFormat = R32Float, .access = ir::Access::Write});
  const ir::GlobalId strip =
      module.addGlobal("strip", {.type = type, .space = ir::AddressSpace::Handle});
  Dispatch& dispatch = sketch.addDispatch(std::move(module), [&](const ir::Builder& b,
                                                                 ir::ValueId x) {
    b.texture(ir::Op::TextureStore, {.texture = b.module()[strip].value,
                                     .coordinate = x,
                                     .texel = b.spread(b.convert(ir::ScalarKind::Float, x), 4)});
  });
  sketch.frame.output = sketch.addTexture(R32Float, {4}, {9, 9, 9, 9}, Dimension::D1);
  dispatch.bindings = {{{}, TextureView{sketch.frame.output}}};
  dispatch.workgroups[0] = 3;
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(0, 1, 2, 9));
}

}  // namespace
}  // namespace matiz::frame
