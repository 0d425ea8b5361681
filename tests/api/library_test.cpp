#include <cstdlib>

#include <gmock/gmock.h>

#include "matiz/device.hpp"
#include "matiz/material.hpp"
#include "support/frames/shared_device.hpp"
#include "support/temp_folder.hpp"

namespace matiz::test {
namespace {

using namespace tsl;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Library : public BackendTest {
 protected:
  static Device open() { return Device(device::name(GetParam())); }

  /// A plane that faces an orthographic camera, as the guessed quad and matrices make it.
  static int redOf(const MeshStandardNodeMaterial& material) {
    return open().render(program(material), {.width = 1, .height = 1}).rgba[0];
  }
};
MATIZ_ON_EACH_BACKEND(Library);

TEST_P(Library, SaysWhichBackEndIsActive) {
  EXPECT_EQ(open().backend(), device::name(GetParam()));
  EXPECT_EQ(open().name(), device().info().name);
  EXPECT_EQ(Device().backend(), device::name(sharedDevice()->info().backend));
}

TEST_P(Library, RendersUprightWithDefaultsAndSettings) {
  const Node color = vec4(screenUV.y(), uniform("kept", 0.2), uniform("set", 0.4), 1);
  const Picture picture =
      open().render({.colors = {color}}, {.width = 1, .height = 2, .uniforms = {{"set", {0.6}}}});
  EXPECT_THAT(picture.rgba, ElementsAre(64, 51, 153, 255, 191, 51, 153, 255));
}

// Head on and at roughness 1, D is 1 / pi, V is 1 / 4, and Fresnel's term is its least.
TEST_P(Library, ShadesAsWorkedOutOnPaper) {
  const DirectionalLight headlight{.intensity = PI, .direction = vec3(0, 0, -1)};
  EXPECT_NEAR(redOf({.colorNode = 0.5, .lights = {headlight}}), 255 * (0.48 + 0.01), 1);
  EXPECT_NEAR(redOf({.colorNode = 0.8, .metalnessNode = 1, .lights = {headlight}}), 255 * 0.2, 1);
  const PointLight bulb{.intensity = PI, .position = vec3(0, 0, 2)};
  EXPECT_NEAR(redOf({.lights = {bulb}}), 255 * (0.96 + 0.01) / 4, 1);
  const DirectionalLight behind{.direction = vec3(0, 0, 1)};
  EXPECT_EQ(redOf({.emissiveNode = 0.2, .lights = {behind}}), 51);
}

TEST_P(Library, RefusesBadOptions) {
  const RenderProgram white{.colors = {1}};
  EXPECT_THAT([&] { open().render(white, {.uniforms = {{"tint", {1}}}}); },
              ThrowsMessage<Error>(HasSubstr("tint")));
  EXPECT_THAT([&] { open().render(white, {.width = 0}); },
              ThrowsMessage<Error>(HasSubstr("0x720")));
  EXPECT_THAT([] { Device("metal"); }, ThrowsMessage<Error>(HasSubstr("webgpu, gles or sim")));
}

TEST_P(Library, DiagnosesInAnExample) {
  const TempFolder folder;
  const std::string backend(device::name(GetParam()));
  const std::string command =
      "'" MATIZ_DIAGNOSE_GRAPH "' " + backend + " >'" + folder.path("out") + "'";
  ASSERT_EQ(std::system(command.c_str()), 0);
  EXPECT_THAT(folder.read("out"), HasSubstr("through " + backend));
  EXPECT_THAT(folder.read("out"), HasSubstr("no_arithmetic"));
}

TEST(Examples, DrawALitSphereWithPlainGles) {
  if (sharedDevice(device::Backend::Gles) == nullptr) GTEST_SKIP() << "there is no GLES driver";
  const TempFolder folder;
  const std::string command = "'" MATIZ_DRAW_WITH_GLES "' '" + folder.path("sphere.ppm") + "'";
  ASSERT_EQ(std::system(command.c_str()), 0);
  const std::string file = folder.read("sphere.ppm");
  const std::string header = "P6\n256 256\n255\n";
  ASSERT_EQ(file.size(), header.size() + (size_t{3} * 256 * 256));
  const auto red = [&](size_t x, size_t y) {
    return static_cast<uint8_t>(file[header.size() + (3 * ((y * 256) + x))]);
  };
  EXPECT_EQ(red(5, 5), 0);
  // The sun is at the top left.
  EXPECT_GT(red(95, 95), 150);
  EXPECT_LT(red(200, 200), 100);
  EXPECT_GT(red(200, 200), 0);
}

}  // namespace
}  // namespace matiz::test
