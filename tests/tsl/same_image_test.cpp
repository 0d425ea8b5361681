// Each graph is drawn twice: by Matiz, and by three.js's own renderer on Dawn (render.mjs).

#include <cstdlib>
#include <filesystem>
#include <map>
#include <set>

#include <sys/wait.h>

#include "api/program_scene.hpp"
#include "scene/image_file.hpp"
#include "support/frames/shared_device.hpp"
#include "support/temp_folder.hpp"
#include "tsl/graphs.hpp"

namespace matiz::test {
namespace {

constexpr frame::Extent kSize{64, 64};
constexpr int kNoDriver = 3;

/// What render.mjs leaves.
struct Reference {
  TempFolder folder;
  int status = std::system(("node tests/tsl/render.mjs '" + folder.path() + "'").c_str());

  frame::Bytes bytes(const std::string& name) const {
    const std::string text = folder.read(name);
    const auto all = std::as_bytes(std::span(text));
    return {all.begin(), all.end()};
  }
  frame::Image image(const std::string& name, frame::Extent size = kSize) const {
    return {ir::TextureFormat::RGBA8Unorm, size, bytes(name + ".rgba")};
  }
};

const Reference& reference() {
  static const Reference once;
  return once;
}

std::vector<Twin> allTwins() {
  std::vector<Twin> twins = flatTwins();
  for (Twin& twin : materialTwins()) twins.push_back(std::move(twin));
  return twins;
}

/// Puts three.js's vertices in place of the guessed ones.
void useVertices(frame::Frame& frame, frame::Bytes vertices) {
  // Where each attribute starts, and its length, in floats.
  const std::map<std::string, std::pair<uint32_t, uint32_t>> places{{"position", {0, 3}},
                                                                    {"normal", {3, 3}},
                                                                    {"uv", {6, 2}},
                                                                    {"tangent", {8, 4}},
                                                                    {"color", {12, 4}}};
  frame::VertexLayout layout{.stride = 16 * sizeof(float)};
  frame::Draw& draw = std::get<frame::RenderPass>(frame.steps.front()).draws.front();
  frame::RenderPipeline& pipeline = frame.renderPipelines[draw.pipeline];
  const ir::Module& module = *pipeline.vertex.module;
  for (const ir::GlobalId input : pipeline.vertex.entry().inputs) {
    const auto [start, length] = places.at(module.nameOf(input));
    layout.attributes.push_back({module[input].io.location, {.components = length}, start * 4});
  }
  pipeline.vertexLayouts = {layout};
  draw.count = vertices.size() / layout.stride;
  draw.vertexBuffers = {
      {frame.buffers.add({"vertices", vertices.size(), frame::share(std::move(vertices))})}};
}

frame::Frame frameOf(const Twin& twin) {
  const tsl::RenderProgram program = twin.make();
  scene::Options options{.size = kSize};
  options.uniformsFile = reference().folder.path("uniforms.json");
  options.cull = frame::Cull::Back;
  options.depthTest = true;
  for (const Reflection::Resource& resource : tsl::build(program).reflection.resources) {
    if (resource.name != "map") continue;
    const std::string png = scene::encodePng(reference().image("texture", {8, 8}));
    options.textures.push_back({.name = "map",
                                .file = reference().folder.write("map.png", png),
                                .filtering = scene::Filtering::Linear,
                                .wrap = frame::Wrap::Repeat});
  }
  frame::Frame frame = api::sceneOf(program, options).frame;
  useVertices(frame, reference().bytes(twin.geometry + ".vertices"));
  return frame;
}

/// The share of pixels that look like the commonest.
double flatness(const frame::Image& image) {
  std::map<frame::Texel, double> counts;
  double most = 0;
  for (uint32_t y = 0; y < kSize.height; ++y) {
    for (uint32_t x = 0; x < kSize.width; ++x) most = std::max(most, ++counts[image.at(x, y)]);
  }
  return most / static_cast<double>(kSize.texels());
}

class Tsl : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
    if (!std::filesystem::exists("node_modules/three")) GTEST_SKIP() << "run npm ci";
    if (WEXITSTATUS(reference().status) == kNoDriver) GTEST_SKIP() << "Dawn found no GLES driver";
    ASSERT_EQ(reference().status, 0);
  }
};
MATIZ_ON_EACH_BACKEND(Tsl);

TEST_P(Tsl, GivesTheSameImage) {
  for (const Twin& twin : allTwins()) {
    SCOPED_TRACE(twin.name);
    const frame::Image theirs = reference().image(twin.name);
    EXPECT_LT(flatness(theirs), 0.9);
    EXPECT_NO_THROW(EXPECT_GE(matchingShare(renderOn(device(), frameOf(twin)), theirs), 0.99));
  }
}

TEST_P(Tsl, HasATwinForEachGraph) {
  std::set<std::string> names{"texture.rgba"};
  for (const Twin& twin : allTwins()) names.insert(twin.name + ".rgba");
  for (const std::string& file : reference().folder.list()) {
    EXPECT_TRUE(!file.ends_with(".rgba") || names.contains(file)) << file;
  }
}

}  // namespace
}  // namespace matiz::test
