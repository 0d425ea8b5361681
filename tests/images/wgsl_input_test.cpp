// WGSL with no set-up, and the corpus that needs guesses.

#include <cstdlib>

#include <gmock/gmock.h>

#include "images/fixture.hpp"
#include "scene/load.hpp"
#include "study/guard.hpp"
#include "support/errors.hpp"

namespace matiz::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class WgslInput : public PictureTest {
 protected:
  scene::Scene load(const std::string& source) {
    return scene::loadScene(std::vector{writeFile("case.txt", source)}, options);
  }

  scene::Options options{.size = {{20, 10}}, .format = ir::TextureFormat::RGBA32Float};
};

TEST_P(WgslInput, AKernelCoversItsTexture) {
  options.uniforms = {{"side", {4}}, {"gain", {3}}};
  options.buffers = {{.name = "values",
                      .kind = scene::BufferSetting::Kind::Random,
                      .elements = 7,
                      .range = {{2, 2}}}};
  const scene::Scene scene = load(R"(
    struct Params { gain: f32, count: u32 }
    override side: u32;
    @group(0) @binding(0) var<uniform> params: Params;
    @group(0) @binding(1) var<storage> values: array<f32>;
    @group(1) @binding(0) var image: texture_storage_2d<rgba32float, write>;
    @compute @workgroup_size(side * 2, side) fn main(@builtin(global_invocation_id) id: vec3u) {
      textureStore(image, id.xy, vec4f(vec2f(id.xy), values[6] * params.gain, f32(params.count)));
    })");
  EXPECT_THAT(std::get<frame::ComputePass>(scene.frame.steps[0]).dispatches[0].workgroups,
              ElementsAre(3, 3, 1));
  EXPECT_THAT(render(scene.frame).at(19, 9), ElementsAre(19, 9, 6, 7));
}

TEST_P(WgslInput, TakesTheFirstEntryPointUnlessOneIsNamed) {
  const std::string source = R"(
    override scale = 1.0;
    @fragment fn first() -> @location(0) vec4f { return vec4f(scale); }
    @fragment fn second() -> @location(0) vec4f { return vec4f(2 * scale); }
    @compute @workgroup_size(64) fn kernel() {})";
  const scene::Scene first = load(source);
  EXPECT_EQ(first.assumed.at(0).value, "first, and not second, kernel");
  EXPECT_EQ(render(first.frame).at(0, 0)[0], 1);
  options.source.entryPoints = {"second"};
  options.uniforms = {{"scale", {5}}};
  EXPECT_EQ(render(load(source).frame).at(0, 0)[0], 10);
  options.source.entryPoints = {"kernel"};
  EXPECT_FALSE(load(source).frame.output);
  options.source.entryPoints = {"third"};
  EXPECT_THAT(errorFrom([&] { load(source); }), HasSubstr("it has first, second, kernel"));
}

TEST_P(WgslInput, EachModuleAndMaterialOfTheCorpusRuns) {
  const char* corpus = std::getenv("MATIZ_CORPUS");
  if (corpus == nullptr) GTEST_SKIP() << "MATIZ_CORPUS is not set";
  constexpr uint32_t kLoopLimit = 5000;
  std::vector<std::string> endless;
  for (const char* folder : {"/wgsl", "/three"}) {
    for (const std::vector<std::string>& paths : scene::listShaders(corpus + std::string(folder))) {
      const frame::Frame frame = scene::loadScene(paths, {.size = {{16, 16}}}).frame;
      // A tree of guessed numbers may have a cycle, which the guard must then report.
      const std::string error = errorFrom([&] {
        study::requireLoopsEnd(device(), frame, {kLoopLimit, [](auto&&) {}});
        device().load(frame)->run();
      });
      EXPECT_THAT(error, testing::AnyOf("", HasSubstr("--loop-limit"))) << paths[0];
      if (!error.empty()) endless.push_back(scene::shaderName(paths[0]));
    }
  }
  EXPECT_THAT(endless, ElementsAre("ifclite-deviation-shader"));
}

MATIZ_ON_BACKENDS(WgslInput, device::Backend::WebGpu);

}  // namespace
}  // namespace matiz::test
