#include "base/json/json_size.hpp"
#include "scene/image_file.hpp"
#include "scene/scene_test.hpp"

namespace matiz::scene {
namespace {

using testing::HasSubstr;

class Limits : public SceneTest {
 protected:
  static std::string hdrHeader(const std::string& sides) {
    return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + sides + "\n";
  }
  static std::string errorOfImage(const std::string& bytes) {
    return test::errorFrom([&] { decodeImage("a", bytes); });
  }

  const std::string flat = shader("uniform sampler2D a;", "texture(a, vec2(0))");
};

TEST_F(Limits, OfAnImageAreKnownFromItsHeader) {
  const frame::Image dot = frame::Image::blank(ir::TextureFormat::RGBA8Unorm, {1, 1});
  EXPECT_THAT(errorOfImage(encodePng(dot).replace(16, 8, "\0\1\0\0\0\2\0\0", 8)),
              HasSubstr("'a' is 65536x131072, and a texture's sides are from 1 to 16384"));
  EXPECT_THAT(errorOfImage(hdrHeader("-Y 1 +X 16385")), HasSubstr("'a' is 16385x1"));
  const std::string tooLarge = "'a' would take 4,096 MiB, and the limit is 2,048 MiB";
  EXPECT_THAT(errorOfImage(hdrHeader("-Y 16384 +X 16384")), HasSubstr(tooLarge));
  std::string exr = encodeExr(dot);
  // After the name come its type, its length and the least corner.
  exr.replace(exr.find("dataWindow") + 29, 8, "\xFF\x3F\0\0\xFF\x3F\0\0", 8);
  EXPECT_THAT(errorOfImage(exr), HasSubstr(tooLarge));
}

TEST_F(Limits, OfOneTextureCountItsFacesAndSamples) {
  texture("a=noise:16384x16384:rgba32float");
  EXPECT_THAT(errorOf(flat), HasSubstr("'a' would take 4,096 MiB"));
  texture("a=" + folder.write("a.hdr", hdrHeader("-Y 8192 +X 8192")));
  EXPECT_THAT(errorOf(shader("uniform samplerCube a;", "texture(a, vec3(1))")),
              HasSubstr("a.hdr' would take 6,144 MiB"));
  options = {.size = {{16384, 16384}}, .samples = 4};
  EXPECT_THAT(errorOf(flat), HasSubstr("'result' would take 4,096 MiB"));
}

TEST_F(Limits, OfAllTexturesAreCheckedBeforeAnyIsMade) {
  std::string declarations;
  std::string sum = "vec4(0)";
  for (int i = 1; i <= 16; ++i) {
    declarations += "uniform sampler2D t" + std::to_string(i) + ";";
    sum += " + texture(t" + std::to_string(i) + ", vec2(0))";
  }
  options.size = {16384, 16384};
  EXPECT_THAT(errorOf(shader(declarations, sum)),
              HasSubstr("with 't16', the textures and buffers would take 17,408 MiB, and the limit "
                        "is 16,384 MiB"));
}

TEST_F(Limits, OfGuessedVertices) {
  options.vertexCount = 1'000'000'000;
  const std::vector paths{
      folder.write("b.vert", es300("in vec4 position; void main() { gl_Position = position; }")),
      folder.write("b.frag", shader("", "vec4(1)"))};
  EXPECT_THAT(test::errorFrom([&] { loadScene(paths, options); }),
              HasSubstr("1000000000 vertices would take 15,259 MiB"));
}

TEST_F(Limits, OfJsonPassOverStringsAndComments) {
  const auto errorOfJson = [](const std::string& text) {
    return test::errorFrom([&] { checkJsonSize(text, 4); });
  };
  EXPECT_EQ(errorOfJson("[\"\\\",,\\\\\", /* ,, \" */ 2, // ,,\n 3]"), "");
  EXPECT_THAT(errorOfJson("[\"\\\\\", /* \" */ 2, 3, 4]"), HasSubstr("more than 4 values"));
}

}  // namespace
}  // namespace matiz::scene
