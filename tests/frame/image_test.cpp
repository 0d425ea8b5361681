#include "frame/image.hpp"

#include <cmath>

#include <gmock/gmock.h>

#include "support/frames/sketch.hpp"

namespace matiz::frame {
namespace {

using enum ir::TextureFormat;
using ir::Dimension;
using test::reds;
using testing::ElementsAre;

uint32_t bitsOf(ir::TextureFormat format, const Texel& texel) {
  Bytes bytes(4);
  encodeTexel(format, texel, bytes.data());
  return test::valuesOf<uint32_t>(bytes)[0];
}

Image imageOf(Extent size, const std::vector<float>& values) {
  return {R32Float, size, *test::bytesOf(values)};
}

std::vector<double> level(const Texture& texture, uint32_t index) {
  return reds({texture.format, texture.levelSize(index), *texture.contents[index]});
}

TEST(Texel, HasTheBitsThatWebGpuSpecifies) {
  EXPECT_EQ(bitsOf(RGBA8Unorm, {1, 0.5, 0, 0.2}), 0x330080FFU);
  EXPECT_EQ(bitsOf(BGRA8Unorm, {1, 0.5, 0, 0.2}), 0x33FF8000U);
  EXPECT_EQ(bitsOf(RGBA8UnormSrgb, {0.5, 0.002, 1, 0.5}), 0x80FF07BCU);
  EXPECT_EQ(bitsOf(RGBA8Snorm, {-1, 1, 0, -0.5}), 0xC0007F81U);
  EXPECT_EQ(bitsOf(RG16Float, {1, -2}), 0xC0003C00U);
  EXPECT_EQ(bitsOf(RG16Sint, {-2, 3}), 0x0003FFFEU);
  EXPECT_EQ(bitsOf(RGB10A2Unorm, {1, 0, 1, 1.0 / 3}), 0x7FF003FFU);
  EXPECT_EQ(bitsOf(RGB10A2Uint, {1, 2, 3, 2}), 0x80300801U);
  EXPECT_EQ(bitsOf(RG11B10Ufloat, {1, 2, 0.5}), 0x3C0U | (0x400U << 11) | (0x1C0U << 22));
  EXPECT_EQ(bitsOf(Depth32Float, {0.5}), 0x3F000000U);
}

TEST(Texel, ClampsWhatDoesNotFit) {
  EXPECT_EQ(bitsOf(RGBA8Unorm, {2, -1, NAN, INFINITY}), 0xFF0000FFU);
  EXPECT_EQ(bitsOf(RGBA8Sint, {200, -200}), 0x807FU);
  EXPECT_EQ(bitsOf(R32Uint, {1e20}), UINT32_MAX);
  EXPECT_EQ(bitsOf(RG11B10Ufloat, {1e9, -1}), 0x7BFU);
  const std::byte lowest{0x80};
  EXPECT_EQ(decodeTexel(R8Snorm, &lowest)[0], -1);
}

TEST(Texel, SurvivesEveryFormatAndStaysInItsBytes) {
  for (const ir::FormatInfo& row : ir::textureFormats()) {
    const Texel given{1, 1, 1, 0};
    Texel expected{0, 0, 0, 1};
    std::copy_n(given.begin(), row.channels, expected.begin());
    Image image = Image::blank(row.format, {3});
    image.set(1, 0, 0, given);
    EXPECT_EQ(image.at(1, 0), expected) << row.name;
    EXPECT_THAT(reds(image), ElementsAre(0, 1, 0)) << row.name;
  }
}

TEST(Image, ConvertsEveryTexelOfALargeOne) {
  std::vector<float> values(150'001);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i % 2039);
  const Extent size{150'001};
  const Bytes halves = convertTexels(imageOf(size, values).bytes, R32Float, RG16Float);
  EXPECT_TRUE(reds({RG16Float, size, halves}) == std::vector<double>(values.begin(), values.end()));
}

TEST(MakeTexture, AveragesEachLevelFromTheLast) {
  const Texture texture =
      makeTexture("", imageOf({4, 2}, {1, 2, 3, 4, 5, 6, 7, 8}), Dimension::D2, true);
  ASSERT_EQ(texture.levels, 3U);
  EXPECT_THAT(level(texture, 1), ElementsAre(3.5, 5.5));
  EXPECT_THAT(level(texture, 2), ElementsAre(4.5));
}

TEST(MakeTexture, LosesNoTexelOfAnOddSide) {
  const Texture texture = makeTexture("", imageOf({5}, {1, 3, 3, 6, 9}), Dimension::D2, true);
  EXPECT_THAT(level(texture, 1), ElementsAre(2, 6));
}

TEST(MakeTexture, MergesSlicesButNotLayers) {
  const Image image = imageOf({2, 1, 2}, {1, 3, 5, 7});
  EXPECT_THAT(level(makeTexture("", image, Dimension::D2Array, true), 1), ElementsAre(2, 6));
  EXPECT_THAT(level(makeTexture("", image, Dimension::D3, true), 1), ElementsAre(4));
  EXPECT_EQ(makeTexture("", image, Dimension::D3, false).levels, 1U);
}

TEST(MatchingShare, IsAbsoluteBelowOneAndRelativeAbove) {
  const Image a = imageOf({8}, {0, 0, 1000, 1000, NAN, NAN, INFINITY, INFINITY});
  const Image b = imageOf({8}, {0.007F, 0.009F, 1007, 1009, NAN, 0, INFINITY, 1});
  EXPECT_EQ(matchingShare(a, b), 0.5);
  EXPECT_EQ(matchingShare(a, imageOf({1}, {0})), 0);
}

TEST(MatchingShare, TakesTwoStepsOfAByteAndNotThree) {
  const auto ramp = [](uint8_t start) {
    std::vector<uint8_t> values(250);
    for (uint8_t& value : values) value = start++;
    return Image{R8Unorm, {250}, *test::bytesOf(values)};
  };
  EXPECT_EQ(matchingShare(ramp(0), ramp(2)), 1);
  EXPECT_EQ(matchingShare(ramp(0), ramp(3)), 0);
}

}  // namespace
}  // namespace matiz::frame
