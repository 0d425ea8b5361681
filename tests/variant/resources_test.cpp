#include "variant/variant_test.hpp"

namespace matiz::variant {
namespace {

using frame::Extent;
using ir::TextureFormat;
using Resources = test::DeviceTest;

const frame::Texture& channel0(const frame::Frame& frame) {
  return frame.textures[findTexture(frame, "iChannel0")];
}

TEST_F(Resources, HalfResolutionShadesEveryOtherPixelOfTheSamePicture) {
  const frame::Frame frame =
      sceneOf(mainImage(
                  "color = vec4(p / iResolution.xy, texelFetch(iChannel1, ivec2(p) % 5, 0).r, 1);"),
              {"iChannel1=noise:5x5:rgba8unorm"}, {32, 16})
          .frame;
  const frame::Image full = render(frame);
  const frame::Image half = render(vary(frame, Experiment::HalfResolution));
  ASSERT_EQ(half.size, (Extent{16, 8}));
  // The shader counts rows from the bottom.
  for (uint32_t y = 0; y < 8; ++y) {
    for (uint32_t x = 0; x < 16; ++x) ASSERT_EQ(half.at(x, y), full.at(2 * x, (2 * y) + 1));
  }
}

TEST_F(Resources, HalfResolutionHalvesOnlyInputsThatFollowTheScreen) {
  const frame::Frame half = vary(
      sceneOf(mainImage("color = texture(iChannel0, p) + texture(iChannel1, p);"),
              {"iChannel0=noise:63x31:rgba8unorm", "iChannel1=noise:64x64:rgba8unorm"}, {63, 31})
          .frame,
      Experiment::HalfResolution);
  EXPECT_EQ(channel0(half).size, (Extent{32, 16}));
  EXPECT_EQ(half.textures[findTexture(half, "iChannel1")].size, (Extent{64, 64}));
}

TEST_F(Resources, FewerTexelsFitsAViewThatCountsItsLevels) {
  frame::Frame frame = sceneOf(mainImage("color = texture(iChannel0, p);"),
                               {"iChannel0=noise:16x16:rgba8unorm,mipmap"})
                           .frame;
  const auto viewIn = [](frame::Frame& each) -> frame::TextureView& {
    auto& bindings = std::get<frame::RenderPass>(each.steps[0]).draws[0].bindings;
    const auto isView = [](const frame::Binding& binding) {
      return std::holds_alternative<frame::TextureView>(binding.resource);
    };
    return std::get<frame::TextureView>(std::ranges::find_if(bindings, isView)->resource);
  };
  viewIn(frame).firstLevel = 1;
  viewIn(frame).levels = 4;
  frame::Frame fewer = vary(frame, Experiment::FewerTexels);
  EXPECT_EQ(channel0(fewer).levels, 3);
  EXPECT_EQ(viewIn(fewer).levels, 2);
}

TEST_F(Resources, FewerTexelsKeepsTheReportedSizeAndThePlacesRead) {
  const frame::Frame frame =
      sceneOf(mainImage("color = vec4(textureSize(iChannel0, 0), textureSize(iChannel0, 1).x, 0);"
                        "color.g += texelFetch(iChannel0, ivec2(20, 15), 0).r;"),
              {"iChannel0=noise:30x16:rgba8unorm"}, {1, 1}, TextureFormat::RGBA32Float)
          .frame;
  const frame::Frame fewer = vary(frame, Experiment::FewerTexels);
  EXPECT_EQ(channel0(fewer).size, (Extent{8, 4}));
  EXPECT_EQ(render(fewer).at(0, 0), render(frame).at(0, 0));
  EXPECT_EQ(render(fewer).at(0, 0)[0], 30);
}

TEST_F(Resources, FewerTexelsReadsTwoLevelsAboveTheOneReallyUsed) {
  for (const char* read : {"texture(iChannel0, p / 32.)", "textureLod(iChannel0, p, 3.)",
                           "textureGrad(iChannel0, p, vec2(1. / 32., 0), vec2(0, 1. / 32.))"}) {
    frame::Frame fewer = vary(sceneOf(mainImage("color = " + std::string(read) + ";"),
                                      {"iChannel0=noise:256x256:r8unorm"})
                                  .frame,
                              Experiment::FewerTexels);
    // Normally the 32x32 level is read. Each level now tells its width.
    frame::Texture& texture = fewer.textures[findTexture(fewer, "iChannel0")];
    for (uint32_t level = 0; level < texture.levels; ++level) {
      const Extent size = texture.levelSize(level);
      texture.contents[level] = frame::share(frame::Bytes(size.texels(), std::byte(size.width)));
    }
    EXPECT_NEAR(render(fewer).at(9, 9)[0] * 255, 8, 0.5) << read;
  }
}

TEST_F(Resources, TinyTexturesFitSixteenTexels) {
  const auto tiny = [](const char* texture) {
    return makeVariant(sceneOf(mainImage("color = texture(iChannel0, p);"), {texture}).frame,
                       Experiment::TinyTextures);
  };
  EXPECT_EQ(channel0(std::get<0>(tiny("iChannel0=noise:256x17:rgba8unorm"))).size, (Extent{16, 2}));
  EXPECT_TRUE(std::holds_alternative<NotApplicable>(tiny("iChannel0=noise:16x16:rgba8unorm")));
}

std::string narrowed(const std::string& format, const std::string& body) {
  const Variant variant = makeVariant(sceneOf(mainImage("vec4 t = texture(iChannel0, p);" + body),
                                              {"iChannel0=noise:8x8:" + format})
                                          .frame,
                                      Experiment::NarrowerTexels);
  const auto* frame = std::get_if<frame::Frame>(&variant);
  return frame != nullptr ? std::string(info(channel0(*frame).format).name) : "none";
}

TEST(NarrowerTexels, HalvesTheBytes) {
  EXPECT_EQ(narrowed("rgba32float", "color = t;"), "rgba16float");
  EXPECT_EQ(narrowed("rgba16float", "color = t;"), "rgba8unorm");
  EXPECT_EQ(narrowed("rgba8unorm", "color = t;"), "rg8unorm");
  EXPECT_EQ(narrowed("r8unorm", "color = t;"), "none");
}

TEST(NarrowerTexels, KeepsTheChannelsThatSteerTheShader) {
  EXPECT_EQ(narrowed("rgba16float", "if (t.g > 2.) color = t;"), "rg16float");
  EXPECT_EQ(narrowed("rgba8unorm", "if (t.g > .5) color = t;"), "rg8unorm");
  EXPECT_EQ(narrowed("rgba8unorm", "if (t.b > .5) color = t;"), "none");
}

TEST(Experiments, ThoseOnTexturesSayWhyTheyDoNotApply) {
  const frame::Frame frame =
      sceneOf(mainImage("vec4 dead = texture(iChannel0, p); color = p.xyxy;")).frame;
  for (const Experiment experiment : {Experiment::FewerTexels, Experiment::NarrowerTexels,
                                      Experiment::NoArithmeticFewerTexels, Experiment::NoReads}) {
    EXPECT_THAT(std::get<NotApplicable>(makeVariant(frame, experiment)).reason,
                testing::HasSubstr("reads no texture"));
  }
}

TEST(Experiments, AreListedInTheOrderOfTheirEnumerators) {
  for (const ExperimentInfo& row : allExperiments()) EXPECT_EQ(&info(row.experiment), &row);
}

}  // namespace
}  // namespace matiz::variant
