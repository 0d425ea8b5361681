#include "study/diagnose.hpp"

#include <gmock/gmock.h>

#include "ir/walk.hpp"
#include "study/fake_device.hpp"
#include "support/frames/shader_scene.hpp"

namespace matiz::study {
namespace {

using test::mainImage;
using test::sceneOf;
using testing::HasSubstr;

double count(const frame::Frame& frame, ir::Op op) {
  if (std::get<frame::RenderPass>(frame.steps[0]).draws.empty()) return 0;
  const frame::Shader& shader = *test::firstPipeline(frame).fragment;
  double found = 0;
  ir::walkReachable(*shader.module, shader.entry().function,
                    [&](ir::ValueId id) { found += (*shader.module)[id].op == op ? 1 : 0; });
  return found;
}

double inputBytes(const frame::Frame& frame) {
  double bytes = 0;
  for (const frame::Texture& texture : frame.textures) {
    if (!texture.contents.empty()) bytes += static_cast<double>(texture.contents[0]->size());
  }
  return bytes;
}

/// A machine on which a sine takes 1 ms, and 4 MB of texture as long, if that is longer.
class Diagnose : public testing::Test {
 protected:
  Diagnose() {
    device.trueMs = [](const frame::Frame& frame) {
      return 0.1 + std::max(count(frame, ir::Op::Sin), inputBytes(frame) / 4e6);
    };
  }

  PassDiagnosis run(const scene::Scene& scene) { return diagnose(device, scene).passes.at(0); }

  FakeDevice device;
};

TEST_F(Diagnose, RunsNoFollowUpForAClearCase) {
  const PassDiagnosis pass = run(sceneOf(mainImage("color = vec4(1);\ncolor = sin(p.xyxy);")));
  EXPECT_EQ(pass.verdict, Verdict::Compute);
  EXPECT_NEAR(pass.time.ms.value, 1.1, 1e-3);
  EXPECT_EQ(pass.experiments.size(), 6);
  ASSERT_EQ(pass.suspects.size(), 1);
  EXPECT_EQ(pass.suspects[0].location.line, 2);
}

TEST_F(Diagnose, DoublesArithmeticThatTheAddressesNeed) {
  const PassDiagnosis pass = run(sceneOf(mainImage("color = texture(iChannel0, sin(p));"),
                                         {"iChannel0=noise:64x64:rgba8unorm"}));
  EXPECT_EQ(pass.verdict, Verdict::Compute);
  EXPECT_EQ(pass.experiments.back().experiment, variant::Experiment::DoubleArithmetic);
}

TEST_F(Diagnose, WithdrawsAVerdictThatRestsOnAGuessedTexture) {
  const std::string source = mainImage("color = sin(texture(iChannel0, p));");
  const PassDiagnosis guessed = run(sceneOf(source));
  EXPECT_EQ(guessed.verdict, Verdict::Inconclusive);
  EXPECT_FALSE(guessed.cause);
  EXPECT_THAT(guessed.reason, HasSubstr("compute (arithmetic) as assumed, but memory (bandwidth)"));
  ASSERT_FALSE(guessed.inputsToSupply.empty());
  EXPECT_THAT(guessed.inputsToSupply[0].option, HasSubstr("--texture iChannel0"));

  EXPECT_EQ(run(sceneOf(source, {"iChannel0=noise:256x256:rgba8unorm"})).verdict, Verdict::Compute);
}

TEST_F(Diagnose, TriesSmoothTexturesWhereTexelsSteerTheShader) {
  device.trueMs = [](const frame::Frame& frame) { return 0.1 + count(frame, ir::Op::Sin); };
  const auto guessesFor = [&](const std::string& body) {
    const PassDiagnosis pass = run(sceneOf(mainImage("vec4 t = texture(iChannel0, p);" + body)));
    EXPECT_EQ(pass.verdict, Verdict::Compute);
    std::string descriptions;
    for (const GuessResult& guess : pass.guesses) descriptions += guess.description;
    return descriptions;
  };
  EXPECT_THAT(guessesFor("if (t.r > .5) color = sin(t);"), HasSubstr("smooth"));
  EXPECT_THAT(guessesFor("color = sin(t);"), Not(HasSubstr("smooth")));
}

TEST_F(Diagnose, SaysWhichIntervalIsTooWide) {
  std::minstd_rand noise;
  device.trueMs = [&](const frame::Frame& frame) {
    return (0.6 + (0.4 * count(frame, ir::Op::Sin))) *
           (1 + (static_cast<double>(noise() % 100) / 400));
  };
  const PassDiagnosis pass = run(sceneOf(mainImage("color = sin(p.xyxy);")));
  EXPECT_EQ(pass.verdict, Verdict::Inconclusive);
  EXPECT_THAT(pass.reason, testing::AllOf(HasSubstr("no arithmetic"), HasSubstr("turns at 0.6")));
}

}  // namespace
}  // namespace matiz::study
