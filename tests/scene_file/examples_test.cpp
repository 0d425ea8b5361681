#include <set>

#include "scene_file/folder.hpp"
#include "support/frames/shared_device.hpp"

namespace matiz::scene::file {
namespace {

frame::Image renderExample(device::Device& device, const std::string& name,
                           const std::string& view = {}) {
  const SceneFile file("examples/" + name + "/scene.toml", {.size = {{96, 54}}, .view = view});
  const Scene scene = file.makeScene({}, hostOn(device));
  EXPECT_THAT(scene.otherGuesses, testing::IsEmpty()) << name;
  return test::renderOn(device, scene.frame);
}

size_t colorCount(const frame::Image& image) {
  std::set<frame::Texel> colors;
  for (uint32_t y = 0; y < image.size.height; ++y) {
    for (uint32_t x = 0; x < image.size.width; ++x) colors.insert(image.at(x, y));
  }
  return colors.size();
}

TEST(Examples, ShowSomethingAndAgreeOnBothBackEnds) {
  device::Device* webGpu = test::sharedDevice(device::Backend::WebGpu);
  device::Device* gles = test::sharedDevice(device::Backend::Gles);
  if (webGpu == nullptr || gles == nullptr) GTEST_SKIP() << "a back end has no device";
  for (const char* name : {"deferred", "shadertoy", "architecture", "character", "foliage"}) {
    const frame::Image image = renderExample(*webGpu, name);
    EXPECT_GT(colorCount(image), 200) << name;
    EXPECT_GE(frame::matchingShare(image, renderExample(*gles, name)), 0.99) << name;
  }
  EXPECT_LT(frame::matchingShare(renderExample(*webGpu, "deferred", "close"),
                                 renderExample(*webGpu, "deferred", "court")),
            0.5);
}

TEST(Examples, TheComputePassFillsWhatIsShown) {
  device::Device* webGpu = test::sharedDevice(device::Backend::WebGpu);
  if (webGpu == nullptr) GTEST_SKIP() << "no device";
  EXPECT_GT(colorCount(renderExample(*webGpu, "compute")), 30);
}

}  // namespace
}  // namespace matiz::scene::file
