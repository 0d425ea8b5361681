// A model with its own materials. The camera and the pixels are those of draws_test.cpp.

#include <cstdlib>
#include <filesystem>

#include "mesh/drawing_test.hpp"
#include "scene/image_file.hpp"

namespace matiz::scene::mesh {
namespace {

class Materials : public DrawingTest {
 protected:
  Materials() { gltf.primitive()["material"] = 0; }

  json& material() { return gltf.root["materials"][0]; }
  void makeUnlit(const json& color) {
    material()["extensions"]["KHR_materials_unlit"] = json::object();
    material()["pbrMetallicRoughness"]["baseColorFactor"] = color;
  }

  /// Red and green above, and blue and a clear grey below.
  void addTexture(json& use) {
    frame::Image image = frame::Image::blank(ir::TextureFormat::RGBA8Unorm, {2, 2});
    image.set(0, 0, 0, {1, 0, 0, 1});
    image.set(1, 0, 0, {0, 1, 0, 1});
    image.set(0, 1, 0, {0, 0, 1, 1});
    image.set(1, 1, 0, {0.6, 0.6, 0.6, 0});
    use["index"] = 0;
    gltf.root["textures"][0]["source"] = 0;
    gltf.root["images"][0]["bufferView"] = gltf.addView(encodePng(image));
    gltf.primitive()["attributes"]["TEXCOORD_0"] =
        gltf.addAccessor<float>({0, 1, 1, 1, 1, 0, 0, 0}, Gltf::kFloat, 2);
  }
  json& colorTexture() { return material()["pbrMetallicRoughness"]["baseColorTexture"]; }

  Scene load() const { return loadScene(std::vector{folder.write("a.glb", gltf.glb())}, options); }
  frame::Image picture() const { return render(load().frame); }
};

TEST_P(Materials, TexturesAreUprightAndSrgb) {
  makeUnlit({0.5, 1, 1, 1});
  addTexture(colorTexture());
  const frame::Image image = picture();
  EXPECT_THAT(image.at(1, 1), areNear({0.5, 0, 0, 1}, 0.01));
  EXPECT_THAT(image.at(1, 2), areNear({0, 0, 1, 1}, 0.01));
  EXPECT_THAT(image.at(2, 2), areNear({0.159, 0.319, 0.319, 1}, 0.01));

  options.format = ir::TextureFormat::RGBA8Unorm;
  EXPECT_NEAR(picture().at(2, 2)[1], 0.6, 0.01);
  colorTexture()["extensions"]["KHR_texture_transform"]["offset"] = {0.5, 0};
  EXPECT_THAT(picture().at(1, 1), areNear({0, 1, 0, 1}, 0.02));
}

TEST_P(Materials, AMaskDiscards) {
  makeUnlit({1, 1, 1, 1});
  addTexture(colorTexture());
  material()["alphaMode"] = "MASK";
  const frame::Image image = picture();
  EXPECT_EQ(image.at(1, 1)[3], 1);
  EXPECT_EQ(image.at(2, 2)[3], 0);
}

TEST_P(Materials, WhatBlendsIsDrawnLast) {
  options.format = ir::TextureFormat::RGBA16Float;
  makeUnlit({0, 0, 1, 1});
  gltf.root["materials"][1] = material();
  gltf.root["meshes"][1] = gltf.root["meshes"][0];
  gltf.root["meshes"][1]["primitives"][0]["material"] = 1;
  addNode({{"mesh", 1}, {"translation", {0, 0, -1}}});
  makeUnlit({1, 0, 0, 0.25});
  material()["alphaMode"] = "BLEND";
  EXPECT_THAT(picture().at(1, 1), areNear({0.25, 0, 0.75, 1}, 0.01));
}

TEST_P(Materials, OnlyDoubleSidedOnesShowTheirBack) {
  makeUnlit({1, 1, 1, 1});
  gltf.root["nodes"][0]["rotation"] = {0, 1, 0, 0};
  options.view = "cameras[0]";
  EXPECT_EQ(picture().at(1, 1)[3], 0);
  material()["doubleSided"] = true;
  EXPECT_EQ(picture().at(1, 1)[3], 1);
}

TEST_P(Materials, LitOnesFollowTheirFactors) {
  material()["pbrMetallicRoughness"] = {{"baseColorFactor", {0.8, 0.1, 0.1, 1}},
                                        {"metallicFactor", 0}};
  const frame::Texel plain = picture().at(1, 1);
  EXPECT_GT(plain[0], 4 * plain[1]);
  material()["emissiveFactor"] = {0, 0.5, 0};
  EXPECT_THAT(picture().at(1, 1), areNear({plain[0], plain[1] + 0.5, plain[2], 1}));
  EXPECT_THAT(assumedNames(load()), ElementsAre("camera", "lights"));

  // The green texel leans towards the upper left, where the key light is, and the red one away.
  addTexture(material()["normalTexture"]);
  const frame::Image bumpy = picture();
  EXPECT_GT(bumpy.at(2, 1)[0], bumpy.at(1, 1)[0]);
}

TEST_P(Materials, ShadersAreSharedAndBadImagesNamed) {
  material() = json::object();
  gltf.root["materials"][1]["pbrMetallicRoughness"]["roughnessFactor"] = 0.5;
  gltf.root["meshes"][0]["primitives"][1] = gltf.primitive();
  gltf.primitive()["material"] = 1;
  EXPECT_EQ(load().frame.renderPipelines.size(), 1);

  addTexture(colorTexture());
  gltf.root["bufferViews"][2]["byteLength"] = 20;
  EXPECT_THAT(test::errorFrom([&] { load(); }), HasSubstr("a.glb: cannot read 'images[0]'"));
  gltf.root["images"][0]["uri"] = "gone.png";
  EXPECT_THAT(test::errorFrom([&] { load(); }), AllOf(HasSubstr("a.glb: "), HasSubstr("gone.png")));
}

MATIZ_ON_EACH_BACKEND(Materials);

TEST(ModelCorpus, RendersAlikeWithNoOptions) {
  const char* data = std::getenv("MATIZ_TESTDATA");
  const char* corpus = std::getenv("MATIZ_CORPUS");
  if (data == nullptr || corpus == nullptr)
    GTEST_SKIP() << "MATIZ_TESTDATA or MATIZ_CORPUS is not set";
  if (test::sharedDevice() == nullptr) GTEST_SKIP() << "no device";
  std::vector<std::string> paths{std::string(corpus) + "/meshes/bunny.obj"};
  for (const auto& entry : std::filesystem::directory_iterator(std::string(data) + "/meshes")) {
    if (isModelFile(entry.path().string())) paths.push_back(entry.path().string());
  }
  EXPECT_GT(paths.size(), 40);
  for (const std::string& path : paths) {
    const frame::Frame frame = loadScene({&path, 1}, {.size = {{192, 144}}}).frame;
    const frame::Image image = test::renderOn(*test::sharedDevice(), frame);
    const frame::Image blank = frame::Image::blank(image.format, image.size);
    EXPECT_LT(frame::matchingShare(image, blank), 0.99) << path;
    for (const device::Backend backend : {device::Backend::Gles, device::Backend::Sim}) {
      device::Device* other = test::sharedDevice(backend);
      if (other == nullptr) continue;
      // Drivers round a mip level, each in its own way, which shows at a texture's sharp edges.
      const bool isMipmapped = std::any_of(frame.textures.begin(), frame.textures.end(),
                                           [](const auto& texture) { return texture.levels > 1; });
      const double least = isMipmapped && backend == device::Backend::Sim ? 0.985 : 0.99;
      EXPECT_GE(frame::matchingShare(image, test::renderOn(*other, frame)), least)
          << path << " on " << name(backend);
    }
  }
}

}  // namespace
}  // namespace matiz::scene::mesh
