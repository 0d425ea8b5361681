#include "images/fixture.hpp"

#include <cstdlib>
#include <filesystem>

#include "base/file.hpp"
#include "scene/image_file.hpp"
#include "scene/load.hpp"

namespace matiz::test {

void PictureTest::SetUp() {
  BackendTest::SetUp();
  folder_ = testing::TempDir() + "matiz-pictures-XXXXXX";
  ASSERT_NE(mkdtemp(folder_.data()), nullptr);
}

void PictureTest::TearDown() {
  std::filesystem::remove_all(folder_);
}

std::string PictureTest::writeFile(const std::string& name, std::string bytes) const {
  const OutputFile file{folder_ + "/" + name, std::move(bytes)};
  writeFiles({&file, 1});
  return file.path;
}

frame::Image PictureTest::renderWithMatiz(const std::string& path, const GlesDraw& draw,
                                          std::optional<double> time) const {
  scene::Options options{.size = draw.size, .time = time};
  // With a time, Matiz must work out Shadertoy's inputs for itself.
  if (!time) {
    for (const auto& [name, values] : draw.uniforms) options.uniforms.push_back({name, values});
  }
  for (const GlesTexture& texture : draw.textures) {
    const auto plain = texture.filter == frame::Filter::Linear ? scene::Filtering::Linear
                                                               : scene::Filtering::Nearest;
    options.textures.push_back(
        {.name = texture.name,
         .file = writeFile(texture.name + ".png", scene::encodePng(texture.image)),
         .filtering = texture.mipmapped ? scene::Filtering::Mipmap : plain,
         .wrap = texture.repeats ? frame::Wrap::Repeat : frame::Wrap::Clamp});
  }
  return render(scene::loadScene({&path, 1}, options).frame);
}

}  // namespace matiz::test
