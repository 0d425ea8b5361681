#include <gmock/gmock.h>

#include "frame/passes.hpp"
#include "study/calibrate.hpp"
#include "study/diagnose.hpp"
#include "study/fake_device.hpp"
#include "study/isolate.hpp"
#include "study/msaa.hpp"
#include "study/views.hpp"
#include "support/frames/shader_scene.hpp"
#include "support/frames/shared_device.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::study {
namespace {

using ir::TextureFormat;
using Frames = test::DeviceTest;

/// A cheap pass, a dear one that reads it, and one that overwrites what the first wrote.
frame::Frame threePasses() {
  test::Sketch sketch({96, 96});
  const frame::TextureId first = sketch.addTarget("first", TextureFormat::RGBA16Float);
  sketch.pass().colors[0].view = {first};
  sketch.pass().name = "cheap";
  sketch.fill("0.25");
  sketch.addPass(sketch.frame.output).name = "dear";
  sketch.fill("f(texture(t, gl_FragCoord.xy / 96.).r)",
              "uniform sampler2D t;"
              "float f(float x) { float y = x; for (int i = 0; i < 300; i++) y = sin(y); return x "
              "+ step(9., y); }");
  sketch.bindTexture("t", {first});
  sketch.addPass(first).name = "last";
  return sketch.frame;
}

TEST_F(Frames, AnIsolatedPassReadsWhatItReadInTheFrame) {
  const IsolatedPass pass = Isolator(device(), threePasses()).isolate(1);
  EXPECT_EQ(pass.frame.steps.size(), 1);
  EXPECT_EQ(render(pass.frame).at(5, 5)[0], 0.25);
}

TEST_F(Frames, AnIsolatedPassKeepsDepthsThatCannotBeCopied) {
  for (const auto format : {TextureFormat::Depth24Plus, TextureFormat::Depth24PlusStencil8}) {
    test::Sketch sketch({4, 4});
    const frame::TextureId depths = sketch.addTarget("depths", format);
    sketch.pass().depth = {.view = {depths}};
    sketch.addDraw("out vec4 c; void main() { c = vec4(0); gl_FragDepth = gl_FragCoord.y / 4.; }");
    sketch.pipeline().depthStencil.write = true;
    sketch.addPass(sketch.frame.output).depth = {.view = {depths}, .load = frame::LoadOp::Load};
    sketch.fill("1");
    sketch.pipeline().depthStencil.compare = frame::Compare::Less;

    const IsolatedPass pass = Isolator(device(), sketch.frame).isolate(1);
    EXPECT_THAT(pass.lostInputs, testing::IsEmpty());
    const frame::Image image = render(pass.frame);
    EXPECT_EQ(image.at(1, 1)[0], 1);
    EXPECT_EQ(image.at(1, 2)[0], 0);
  }
}

TEST_F(Frames, EveryPassIsDiagnosedDearestFirst) {
  const Diagnosis diagnosis = diagnose(device(), {threePasses()});
  ASSERT_EQ(diagnosis.passes.size(), 3);
  EXPECT_EQ(diagnosis.passes[0].time.name, "dear");
  EXPECT_EQ(diagnosis.passes[0].time.step, 1);
}

TEST_F(Frames, CalibrationGivesRatesThatAMachineCouldHave) {
  const Calibration rates = calibrate(device());
  for (const sim::Rates& rate : {rates.fragment, rates.compute.value_or(rates.fragment)}) {
    EXPECT_THAT(rate.flopsPerSecond, testing::AllOf(testing::Gt(1e7), testing::Lt(1e15)));
    EXPECT_THAT(rate.bytesPerSecond, testing::AllOf(testing::Gt(1e6), testing::Lt(2e13)));
  }
}

TEST(Views, TheSlowestIsChosen) {
  FakeDevice device;
  device.trueMs = [](const frame::Frame& frame) { return frame.textures[frame.output].size.width; };
  scene::Scene scene;
  for (const uint32_t width : {2U, 9U, 4U}) {
    scene.views.push_back(
        {std::to_string(width), [width] { return test::Sketch({width, 1}).frame; }});
  }
  const std::vector<ViewTime> views = chooseWorstView(device, scene);
  ASSERT_EQ(views.size(), 3);
  EXPECT_EQ(views[0].name + views[1].name + views[2].name, "942");
  EXPECT_EQ(scene.frame.textures[scene.frame.output].size.width, 9);
}

BySamples<frame::Frame> multisampled(frame::Extent size) {
  const auto at = [&](uint32_t samples) {
    test::Sketch sketch(size, TextureFormat::RGBA16Float);
    const frame::TextureView depth{sketch.addTarget("depth", TextureFormat::Depth32Float, samples)};
    sketch.pass().depth = {.view = depth};
    if (samples > 1) {
      sketch.pass().colors[0] = {{sketch.addTarget("color", TextureFormat::RGBA16Float, samples)},
                                 {{sketch.frame.output}}};
    }
    return sketch.frame;
  };
  return {at(1), at(4)};
}

TEST(Msaa, MemoryIsLinearInTheSamples) {
  const MsaaStudy study = msaaMemory(multisampled({1920, 1080}));
  EXPECT_THAT(study.passes[0].memoryBytes, testing::FieldsAre(24'883'200, 99'532'800));
  EXPECT_EQ(study.passes[0].resolveBytes, 16'588'800);
  EXPECT_THAT(study.totalBytes, testing::FieldsAre(24'883'200, 116'121'600));
  EXPECT_TRUE(study.passes[0].attachments[0].isStoredNeedlessly);
  EXPECT_EQ(msaaMemory(multisampled({3840, 2160})).passes[0].attachments[0].bytes.four,
            265'420'800);
}

TEST(Msaa, TimesEachPassAloneWhereTheDeviceHasNoTimestamps) {
  FakeDevice device;
  device.description.hasTimestamps = false;
  device.trueMs = [](const frame::Frame& frame) {
    double ms = 0;
    for (const frame::Step& step : frame.steps) {
      const auto& pass = std::get<frame::RenderPass>(step);
      ms += (pass.depth ? 10 : 1) * frame::targetOf(frame, pass).samples;
    }
    return ms;
  };
  BySamples<frame::Frame> frames = multisampled({8, 8});
  for (frame::Frame* frame : {&frames.one, &frames.four}) {
    frame->steps.insert(frame->steps.begin(),
                        frame::RenderPass{.colors = {{.view = {frame->output}}}});
  }
  const MsaaStudy study = msaa(device, frames, {});
  EXPECT_DOUBLE_EQ(study.passes[0].ms.four.value, 1);
  EXPECT_DOUBLE_EQ(study.passes[1].ms.one.value, 10);
  EXPECT_DOUBLE_EQ(study.passes[1].ms.four.value, 40);
  EXPECT_DOUBLE_EQ(study.frameMs.four.value, 41);
}

TEST(Msaa, RecommendsByMemoryFirstAndThenByTime) {
  const auto adviceAt = [](double fourMs, std::optional<uint64_t> budget) {
    FakeDevice device;
    device.trueMs = [&](const frame::Frame& frame) {
      return frame.textures.size() > 2 ? fourMs : 4;
    };
    return msaa(device, multisampled({1920, 1080}), budget).advice;
  };
  EXPECT_EQ(adviceAt(4.2, 116'121'599), MsaaStudy::Advice::DoesNotFit);
  EXPECT_EQ(adviceAt(4.2, 116'121'600), MsaaStudy::Advice::Use);
  EXPECT_EQ(adviceAt(5.5, {}), MsaaStudy::Advice::Weigh);
  EXPECT_EQ(adviceAt(9, {}), MsaaStudy::Advice::Avoid);
}

}  // namespace
}  // namespace matiz::study
