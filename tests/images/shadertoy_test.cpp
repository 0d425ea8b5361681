// Whole shaders give the same picture through Matiz as their untouched source does on GLES.

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numbers>

#include "base/file.hpp"
#include "images/fixture.hpp"

namespace matiz::test {
namespace {

constexpr frame::Extent kSize{160, 90};
constexpr double kTime = 3.1;
constexpr double kSameImage = 0.99;

/// Waves that tile, and that are unlike their mirror image in either axis.
frame::Image smoothTexture(int channel) {
  constexpr uint32_t kSide = 64;
  constexpr double kStep = 2 * std::numbers::pi / kSide;
  frame::Image image = frame::Image::blank(ir::TextureFormat::RGBA8Unorm, {kSide, kSide});
  for (uint32_t y = 0; y < kSide; ++y) {
    for (uint32_t x = 0; x < kSide; ++x) {
      const auto wave = [&](int phase) {
        return 0.5 + (0.25 * std::sin((kStep * y) + phase + channel)) +
               (0.2 * std::sin((kStep * (x + (2 * y))) + (2 * phase)));
      };
      image.set(x, y, 0, {wave(0), wave(1), wave(2), wave(3)});
    }
  }
  return image;
}

class Shadertoy : public PictureTest {
 protected:
  void expectSamePicture(const std::string& path) {
    SCOPED_TRACE(path);
    GlesDraw draw = shadertoyDraw(readText(path).text, kSize, kTime);
    for (int i = 0; i < 4; ++i) {
      draw.textures.push_back({"iChannel" + std::to_string(i), smoothTexture(i)});
    }
    EXPECT_NO_THROW({
      const frame::Image ours = renderWithMatiz(path, draw, kTime);
      EXPECT_GE(frame::matchingShare(ours, renderOnGles(draw)), kSameImage);
    });
  }
};
// corpus_test.cpp holds the GLES back end to the same pictures.
MATIZ_ON_BACKENDS(Shadertoy, device::Backend::WebGpu, device::Backend::Sim);

TEST_P(Shadertoy, OurExamples) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator("examples")) {
    if (file.path().extension() != ".glsl") continue;
    expectSamePicture(file.path());
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST_P(Shadertoy, TheCorpusShadersThatDriversAgreeOn) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  const char* testData = std::getenv("MATIZ_TESTDATA");
  if (corpus == nullptr || testData == nullptr) {
    GTEST_SKIP() << "MATIZ_CORPUS or MATIZ_TESTDATA is not set";
  }
  std::ifstream names(std::string(testData) + "/stable.txt");
  int count = 0;
  for (std::string name; names >> name; ++count) {
    expectSamePicture(std::string(corpus) + "/shadertoy/" + name + ".glsl");
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace matiz::test
