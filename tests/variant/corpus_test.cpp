#include <cstdlib>

#include "ir/layout.hpp"
#include "support/frames/sketch.hpp"
#include "support/tint.hpp"
#include "variant/reads.hpp"
#include "variant/switchable.hpp"
#include "variant/variant_test.hpp"
#include "wgsl/reader.hpp"

namespace matiz::variant {
namespace {

class VariantCorpus : public test::DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    const char* corpus = std::getenv("MATIZ_CORPUS");
    if (corpus == nullptr) GTEST_SKIP() << "MATIZ_CORPUS is not set";
    for (const auto& paths : scene::listShaders(std::string(corpus) + "/shadertoy")) {
      frames.push_back(scene::loadScene(paths, {.size = {{48, 27}}}).frame);
    }
    ASSERT_FALSE(frames.empty());
  }

  std::vector<frame::Frame> frames;
};

TEST_F(VariantCorpus, TintAcceptsEveryModuleWithSwitches) {
  if (!test::hasTint()) GTEST_SKIP() << "Tint is not installed";
  std::vector<std::string> modules;
  modules.reserve(frames.size());
  for (const frame::Frame& frame : frames)
    modules.push_back(writeSwitchable(frame).at(0).wgsl.text);
  EXPECT_THAT(test::tintErrors(modules), testing::Each(""));
}

TEST_F(VariantCorpus, NoArithmeticDependsOnEveryChannelThatThePictureDependsOn) {
  size_t checked = 0;
  for (const frame::Frame& frame : frames) {
    const PassReads reads = readsOf(frame);
    if (reads.textures.empty()) continue;
    const frame::Frame variant = vary(frame, Experiment::NoArithmetic);
    // These stay loaded, so that their pipelines are built once.
    const auto kept = device().loadAll(std::array{frame, variant});
    const frame::Bytes picture = render(frame).bytes;
    const frame::Bytes checksums = render(variant).bytes;
    for (const auto& [texture, steering] : reads.textures) {
      for (size_t channel = 0; channel < 4; ++channel) {
        if (render(withChannelChanged(frame, texture, channel)).bytes == picture) continue;
        EXPECT_TRUE(render(withChannelChanged(variant, texture, channel)).bytes != checksums)
            << test::firstPipeline(frame).name << ", channel " << channel;
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 30);
}

using Switches = test::DeviceTest;

TEST_F(Switches, EachGivesThePictureOfItsExperiment) {
  const frame::Frame frame = sceneOf(mainImage("color = f(texture(iChannel0, p / 99.));",
                                               "vec4 f(vec4 x) { return sin(x * 3.); }"))
                                 .frame;
  const SourceFile file{"switches.wgsl", writeSwitchable(frame).at(0).wgsl.text};
  const auto module = std::make_shared<const ir::Module>(wgsl::read({&file, 1}));

  const auto withSwitch = [&](frame::Frame varied, const std::string& name) {
    auto& draw = std::get<frame::RenderPass>(varied.steps[0]).draws[0];
    frame::RenderPipeline& pipeline = varied.renderPipelines[draw.pipeline];
    for (size_t i = 0; i < module->entryPoints.size(); ++i) {
      (module->entryPoints[i].stage == ir::Stage::Vertex ? pipeline.vertex : *pipeline.fragment) = {
          module, i};
    }
    if (!name.empty()) pipeline.fragment->overrides[name] = 1;
    const auto height = static_cast<float>(varied.textures[varied.output].size.height);
    const frame::BufferId buffer =
        varied.buffers.add({"height", 16, test::bytesOf<float>({height, 0, 0, 0})});
    draw.bindings.push_back({ir::freeBinding(*test::firstPipeline(frame).fragment->module),
                             frame::BufferRange{buffer}});
    return render(varied);
  };
  EXPECT_EQ(matchingShare(withSwitch(frame, ""), render(frame)), 1);
  for (const Experiment experiment : {Experiment::HalfResolution, Experiment::NoArithmetic,
                                      Experiment::DoubleArithmetic, Experiment::FewerTexels}) {
    const frame::Frame varied = vary(frame, experiment);
    const std::string name(info(experiment).key);
    EXPECT_GT(matchingShare(withSwitch(varied, name), render(varied)), 0.99) << name;
  }
}

}  // namespace
}  // namespace matiz::variant
