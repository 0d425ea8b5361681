#include "device/device.hpp"

#include <future>

#include <gmock/gmock.h>

#include "device/candidate.hpp"
#include "support/errors.hpp"
#include "support/frames/shared_device.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::device {
namespace {

using enum ir::TextureFormat;
using test::errorFrom;
using test::reds;
using test::Sketch;
using test::valuesOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Compute : public test::BackendTest {};
class Devices : public test::BackendTest {};
class Drivers : public test::BackendTest {};
class Timing : public test::BackendTest {};
MATIZ_ON_BACKENDS(Compute, Backend::WebGpu, Backend::Sim);
MATIZ_ON_BACKENDS(Drivers, Backend::WebGpu, Backend::Gles);
MATIZ_ON_EACH_BACKEND(Devices);
MATIZ_ON_EACH_BACKEND(Timing);

TEST(SoftwareDrivers, AreKnownByName) {
  EXPECT_TRUE(isSoftwareName("llvmpipe (LLVM 15.0.6, 256 bits)"));
  EXPECT_TRUE(isSoftwareName("SwiftShader Device (Subzero)"));
  EXPECT_FALSE(isSoftwareName("NVIDIA H100 80GB HBM3"));
}

TEST(Simulator, IsListedOnlyWhereItIsAskedFor) {
  for (const DeviceInfo& found : listDevices()) EXPECT_NE(found.backend, Backend::Sim);
  EXPECT_TRUE(listDevices(Backend::Sim).at(0).software);
}

TEST_P(Devices, AreListedWhenNoneHasTheName) {
  EXPECT_THAT(errorFrom([] { openDevice({GetParam(), "abacus"}); }),
              AllOf(HasSubstr("no device has 'abacus'"), HasSubstr(device().info().name)));
}

TEST_P(Devices, RefuseAnInvalidFrame) {
  Sketch sketch({1, 1});
  sketch.fill("shade", "uniform float shade;");
  EXPECT_THAT(errorFrom([&] { device().load(sketch.frame); }), HasSubstr("nothing is bound"));
}

TEST_P(Compute, LeavesTheDeviceUsableWhenItIsRefused) {
  Sketch sketch({1, 1});
  sketch.addIncrement(sketch.addBuffer<uint32_t>({0}), 1).workgroups[2] = 1U << 30;
  EXPECT_THAT(errorFrom([&] { render(sketch.frame); }),
              HasSubstr(isWebGpu() ? "could not record its commands" : "more than 65535"));
  sketch.frame.steps.pop_back();
  sketch.fill("3");
  EXPECT_THAT(reds(render(sketch.frame)), ElementsAre(3));
}

TEST_P(Drivers, NameThePipelineThatFailsAmongOthers) {
  std::vector<frame::Frame> frames;
  for (const uint32_t stride : {4U, 1U << 30, 8U}) {
    Sketch sketch({1, 1});
    sketch.fill("1");
    sketch.feed(0, {.components = 1}, sketch.addBuffer<float>({0}), true);
    sketch.pipeline().vertexLayouts[0].stride = stride;
    sketch.pipeline().name = std::to_string(stride);
    frames.push_back(sketch.frame);
  }
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT(errorFrom([&] { device().loadAll(frames); }),
                HasSubstr("could not build pipeline '1073741824'"));
  }
  EXPECT_THAT(reds(render(frames[2])), ElementsAre(1));
}

TEST_P(Devices, CreateNothingThatNoStepNames) {
  Sketch sketch({1, 1});
  sketch.frame.buffers.add({.size = uint64_t{1} << 50});
  sketch.frame.renderPipelines.add({});
  const frame::BufferId idle = sketch.addBuffer<uint32_t>({4});
  EXPECT_THAT(valuesOf<uint32_t>(device().load(sketch.frame)->read(idle)), ElementsAre(4));
}

TEST_P(Drivers, LetGoOfContentsOnceTheyAreUploaded) {
  Sketch sketch({1, 1});
  const frame::TextureId id = sketch.addTexture(R16Float, {1}, {6});
  sketch.fill("texture(t, vec2(0))", "uniform sampler2D t;");
  sketch.bindTexture("t", {id});
  auto loaded = device().loadAll(std::vector{sketch.frame, sketch.frame});
  const std::weak_ptr contents = sketch.frame.textures[id].contents[0];
  sketch.frame.textures[id].contents.clear();
  EXPECT_TRUE(contents.expired());
  loaded[0].reset();
  loaded[1]->run();
  EXPECT_THAT(reds(loaded[1]->read(sketch.frame.output, 0)), ElementsAre(6));
}

TEST_P(Devices, WorkSideBySideFromAnyThread) {
  Sketch sketch({1, 1});
  sketch.fill("3");
  const auto elsewhere = [](const auto& job) { return std::async(std::launch::async, job).get(); };
  const auto other = elsewhere([] { return openDevice({GetParam()}); });
  auto theirs = other->load(sketch.frame);
  sketch.fill("4");
  const auto ours = elsewhere([&] { return device().load(sketch.frame); });
  elsewhere([&] { theirs->run(); });
  ours->run();
  EXPECT_THAT(reds(theirs->read(sketch.frame.output, 0)), ElementsAre(3));
  elsewhere([&] { theirs.reset(); });
  EXPECT_THAT(reds(ours->read(sketch.frame.output, 0)), ElementsAre(4));
}

TEST_P(Compute, KeepsFramesThatDifferByAnOverrideApart) {
  Sketch sketch({1, 1});
  const frame::BufferId numbers = sketch.addBuffer<uint32_t>({10, 20, 30});
  const frame::ComputePipelineId pipeline = sketch.addIncrement(numbers, 2).pipeline;
  std::vector frames(2, sketch.frame);
  frames[1].computePipelines[pipeline].compute.overrides["amount"] = 5;
  const auto loaded = device().loadAll(frames);
  for (const auto& frame : loaded) frame->run();
  EXPECT_THAT(valuesOf<uint32_t>(loaded[0]->read(numbers)), ElementsAre(11, 21, 30));
  EXPECT_THAT(valuesOf<uint32_t>(loaded[1]->read(numbers)), ElementsAre(15, 25, 30));
}

TEST_P(Compute, TakesItsSizeFromAnEarlierPassAndCopy) {
  Sketch sketch({1, 1});
  const frame::BufferId counter = sketch.addBuffer<uint32_t>({7, 1});
  const frame::BufferId size = sketch.addBuffer<uint32_t>({0, 1, 1});
  const frame::BufferId numbers = sketch.frame.buffers.add({.size = 12});
  sketch.addIncrement(counter, 2);
  sketch.frame.steps.emplace_back(frame::BufferCopy{{counter, 4}, size});
  sketch.addIncrement(numbers, 0).indirect = frame::BufferRange{size};
  const auto loaded = device().load(sketch.frame);
  loaded->run();
  EXPECT_THAT(valuesOf<uint32_t>(loaded->read(numbers)), ElementsAre(1, 1, 0));
}

TEST_P(Timing, StartsEveryRepeatFromTheInitialContents) {
  Sketch sketch({1, 1});
  const frame::TextureId given = sketch.addTexture(RGBA16Float, {1}, {10});
  sketch.frame.steps.clear();
  for (const frame::TextureId target :
       {given, sketch.frame.output, sketch.addTarget("samples", RGBA16Float, 4)}) {
    sketch.addPass(target).colors[0].load = frame::LoadOp::Load;
    sketch.fill("1");
    sketch.pipeline().colors = {{frame::Blend{{.dst = frame::BlendFactor::One}}}};
  }
  const frame::TextureId resolved = sketch.addTarget("resolved", RGBA16Float);
  sketch.pass().colors[0].resolve = frame::TextureView{resolved};

  const auto loaded = device().load(sketch.frame);
  device().time(std::vector(5, loaded.get()));
  EXPECT_THAT(reds(loaded->read(given, 0)), ElementsAre(11));
  EXPECT_THAT(reds(loaded->read(sketch.frame.output, 0)), ElementsAre(1));
  EXPECT_THAT(reds(loaded->read(resolved, 0)), ElementsAre(1));
}

TEST_P(Compute, StartsEveryRepeatFromTheInitialContents) {
  Sketch sketch({1, 1});
  const frame::BufferId numbers = sketch.addBuffer<uint32_t>({10});
  const frame::BufferId zeros = sketch.frame.buffers.add({.size = 4});
  sketch.addIncrement(numbers, 1);
  sketch.addIncrement(zeros, 1);
  const auto loaded = device().load(sketch.frame);
  device().time(std::vector(5, loaded.get()));
  EXPECT_THAT(valuesOf<uint32_t>(loaded->read(numbers)), ElementsAre(11));
  EXPECT_THAT(valuesOf<uint32_t>(loaded->read(zeros)), ElementsAre(1));
}

TEST_P(Timing, GivesEachPassOfAnyNumberOfFramesItsOwnSpan) {
  if (!device().info().hasTimestamps) GTEST_SKIP() << "the device has no timestamps";
  Sketch sketch({8, 8});
  sketch.fill("1");
  const auto onePass = device().load(sketch.frame);
  if (hasCompute()) {
    sketch.addIncrement(sketch.addBuffer<uint32_t>({0}), 1);
  } else {
    sketch.addPass(sketch.frame.output);
  }
  const auto twoPasses = device().load(sketch.frame);

  // More passes than one query set holds.
  std::vector<LoadedFrame*> frames;
  for (int i = 0; i < 700; ++i) frames.insert(frames.end(), {onePass.get(), twoPasses.get()});
  const TimedRun run = device().time(frames);
  ASSERT_EQ(run.frames.size(), frames.size());
  uint64_t lastEnd = 1;
  for (size_t i = 0; i < frames.size(); ++i) {
    ASSERT_EQ(run.frames[i].size(), 1 + (i % 2));
    ASSERT_GE(run.frames[i].front().begin, lastEnd) << "frame " << i << " overlaps the one before";
    for (const Timestamps& pass : run.frames[i]) ASSERT_LE(pass.begin, pass.end);
    lastEnd = run.frames[i].back().end;
  }
  EXPECT_TRUE(device().time({}).frames.empty());
}

}  // namespace
}  // namespace matiz::device
