#include <cmath>

#include <gmock/gmock.h>

#include "scene/image_file.hpp"
#include "scene/pattern.hpp"
#include "support/errors.hpp"
#include "support/temp_folder.hpp"

namespace matiz::scene {
namespace {

using namespace std::string_view_literals;
using ir::TextureFormat;
using testing::ElementsAre;
using testing::HasSubstr;

/// The mean difference between neighbours in a row, over the wrap too.
double roughness(const frame::Image& image) {
  double sum = 0;
  for (uint32_t y = 0; y < image.size.height; ++y) {
    for (uint32_t x = 0; x < image.size.width; ++x) {
      sum += std::abs(image.at(x, y)[0] - image.at((x + 1) % image.size.width, y)[0]);
    }
  }
  return sum / static_cast<double>(image.size.texels());
}

TEST(Pattern, NoiseIsUniformAndSmoothIsSmooth) {
  for (const TextureFormat format : {TextureFormat::R8Unorm, TextureFormat::RGBA16Float,
                                     TextureFormat::RGBA32Float, TextureFormat::RGB10A2Unorm}) {
    // Two independent uniform numbers differ by a third on average.
    EXPECT_NEAR(roughness(makeImage({Pattern::Kind::Noise, {128, 64}, format}, 1)), 1.0 / 3, 0.02);
    EXPECT_THAT(roughness(makeImage({Pattern::Kind::Smooth, {128, 64}, format}, 1)),
                testing::AllOf(testing::Gt(0.005), testing::Lt(0.03)));
  }
}

TEST(Pattern, TheNameAloneDecidesTheTexels) {
  const Pattern pattern{Pattern::Kind::Noise, {8, 8}};
  EXPECT_EQ(makeImage(pattern, seedOf("a0")).bytes, makeImage(pattern, seedOf("a0")).bytes);
  EXPECT_NE(makeImage(pattern, seedOf("a0")).bytes, makeImage(pattern, seedOf("a1")).bytes);
}

TEST(ImageFile, RowZeroIsOnTop) {
  const test::TempFolder folder;
  const frame::Image image = readImage(folder.write("a", "P6 1 2 255\n\xFF\0\0\0\0\xFF"sv));
  EXPECT_THAT(image.at(0, 0), ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(image.at(0, 1), ElementsAre(0, 0, 1, 1));
}

TEST(ImageFile, HdrKeepsValuesAboveOne) {
  const test::TempFolder folder;
  const std::string path =
      folder.write("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x84");
  EXPECT_THAT(readImage(path).at(0, 0), ElementsAre(8, 4, 2, 1));
}

TEST(ImageFile, WhatIsWrittenReadsBack) {
  const test::TempFolder folder;
  const frame::Image bytes = makeImage({Pattern::Kind::Noise, {5, 3}}, 1);
  EXPECT_EQ(readImage(folder.write("a.png", encodePng(bytes))).bytes, bytes.bytes);

  frame::Image floats = makeImage({Pattern::Kind::Noise, {5, 37}, TextureFormat::RGBA32Float}, 1);
  floats.set(4, 0, 0, {-2, 1e20, 0.1, 3});
  EXPECT_EQ(readImage(folder.write("a.exr", encodeExr(floats))).bytes, floats.bytes);
}

TEST(ImageFile, AnSrgbTargetIsStoredAsItIs) {
  const test::TempFolder folder;
  const frame::Image srgb =
      makeImage({Pattern::Kind::Noise, {4, 4}, TextureFormat::RGBA8UnormSrgb}, 1);
  EXPECT_EQ(readImage(folder.write("a.png", encodePng(srgb))).bytes, srgb.bytes);
}

TEST(ImageFile, ADamagedFileIsAnError) {
  const test::TempFolder folder;
  const frame::Image image = makeImage({Pattern::Kind::Noise, {16, 16}}, 1);
  for (const std::string& whole : {encodePng(image), encodeExr(image)}) {
    for (const size_t size : {size_t{0}, size_t{20}, whole.size() / 2}) {
      const std::string path = folder.write("cut", whole.substr(0, size));
      EXPECT_THAT(test::errorFrom([&] { readImage(path); }), HasSubstr("cannot read")) << size;
    }
  }
}

}  // namespace
}  // namespace matiz::scene
