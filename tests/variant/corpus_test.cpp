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

}  // namespace
}  // namespace matiz::variant
