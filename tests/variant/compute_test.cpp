#include "support/frames/sketch.hpp"
#include "variant/loop_probe.hpp"
#include "variant/variant_test.hpp"
#include "wgsl/reader.hpp"

namespace matiz::variant {
namespace {

using testing::Each;
using testing::ElementsAre;

class Compute : public test::DeviceTest {
 protected:
  void SetUp() override {
    if (test::sharedDevice(device::Backend::WebGpu) == nullptr) GTEST_SKIP() << "it needs WebGPU";
  }

  static constexpr uint32_t kLength = 64;

  /// Sixteen workgroups of four, from `a` to `b`. Element i of `a` holds i plus `bias`.
  static frame::Frame kernel(const std::string& body, float bias = 0) {
    const SourceFile file{
        "test.wgsl",
        "@group(0) @binding(0) var<storage> a: array<f32>;"
        "@group(0) @binding(1) var<storage, read_write> b: array<f32>;"
        "var<workgroup> tile: array<f32, 4>;"
        "@compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {"
        "  let i = id.x;" +
            body + "}"};
    std::vector<float> values(kLength);
    for (size_t i = 0; i < kLength; ++i) values[i] = static_cast<float>(i) + bias;
    frame::Frame frame;
    const frame::BufferId a =
        frame.buffers.add({"a", kLength * sizeof(float), test::bytesOf(values)});
    const frame::BufferId b = frame.buffers.add({"b", kLength * sizeof(float)});
    const auto module = std::make_shared<const ir::Module>(wgsl::read({&file, 1}));
    frame.steps.emplace_back(
        frame::ComputePass{"kernel",
                           {{frame.computePipelines.add({"kernel", {module}}),
                             {{{0, 0}, frame::BufferRange{a}}, {{0, 1}, frame::BufferRange{b}}},
                             {kLength / 4, 1, 1}}}});
    return frame;
  }

  template <class T = float>
  static std::vector<T> resultOf(const frame::Frame& frame, frame::BufferId buffer = {1}) {
    const auto loaded = device().load(frame);
    loaded->run();
    return test::valuesOf<T>(loaded->read(buffer));
  }
};

TEST_F(Compute, NoArithmeticStillStoresSomethingOfEachRead) {
  const std::string body = "b[i] = sin(a[i]);";
  const frame::Frame variant = vary(kernel(body), Experiment::NoArithmetic);
  EXPECT_EQ(countOps(variant, ir::Op::Sin), 0);
  const std::vector<float> changed = resultOf(vary(kernel(body, 0.25), Experiment::NoArithmetic));
  EXPECT_THAT(resultOf(variant), testing::Pointwise(testing::Ne(), changed));
}

TEST_F(Compute, NoArithmeticKeepsWhatReachesAnAddressThroughWorkgroupMemory) {
  const std::string share = "tile[i & 3] = cos(a[i]); workgroupBarrier();";
  EXPECT_EQ(countOps(vary(kernel(share + "b[i] = a[u32(abs(tile[0]))];"), Experiment::NoArithmetic),
                     ir::Op::Cos),
            1);
  EXPECT_EQ(
      countOps(vary(kernel(share + "b[i] = tile[0];"), Experiment::NoArithmetic), ir::Op::Cos), 0);
}

TEST_F(Compute, WorkgroupMemoryStartsAsZerosInEveryWorkgroup) {
  EXPECT_THAT(resultOf(kernel("tile[i & 3] += 1; workgroupBarrier(); b[i] = tile[3 - (i & 3)];")),
              Each(1));
}

TEST_F(Compute, DoubleArithmeticGivesTheSameResult) {
  const frame::Frame frame = kernel("b[i] = sqrt(a[i]);");
  const frame::Frame doubled = vary(frame, Experiment::DoubleArithmetic);
  EXPECT_EQ(countOps(doubled, ir::Op::Sqrt), 2);
  EXPECT_EQ(resultOf(doubled), resultOf(frame));
}

TEST_F(Compute, FewerTexelsReadsASixteenthOfABufferOfTheSameLength) {
  const std::vector<float> result =
      resultOf(vary(kernel("b[i] = a[i] + f32(arrayLength(&a));"), Experiment::FewerTexels));
  EXPECT_EQ(result[15], 64);
  EXPECT_EQ(result[63], 67);
}

TEST_F(Compute, HalfResolutionHalvesTheDispatch) {
  const std::vector<float> result = resultOf(vary(kernel("b[i] = 1;"), Experiment::HalfResolution));
  EXPECT_EQ(std::ranges::count(result, 1), kLength / 2);
}

TEST_F(Compute, OnlyADispatchThatSpansTheScreenFollowsIt) {
  using Groups = std::array<uint32_t, 3>;
  const auto halved = [](Groups groups) {
    frame::Frame frame = kernel("b[i] = 1;");
    frame.output = frame.textures.add({.size = {160, 90}});
    std::get<frame::ComputePass>(frame.steps[0]).dispatches[0].workgroups = groups;
    const frame::Frame varied = vary(frame, Experiment::HalfResolution);
    return std::get<frame::ComputePass>(varied.steps[0]).dispatches[0].workgroups;
  };
  EXPECT_EQ(halved({40, 90, 1}), (Groups{20, 45, 1}));
  EXPECT_EQ(halved({10, 6, 1}), (Groups{5, 3, 1}));
  EXPECT_EQ(halved({3600, 1, 1}), (Groups{900, 1, 1}));
  EXPECT_EQ(halved({16, 1, 1}), (Groups{16, 1, 1}));
  EXPECT_EQ(halved({32, 32, 1}), (Groups{32, 32, 1}));
}

TEST_F(Compute, TheProbeFlagsALoopThatPassesItsLimit) {
  const auto flagAt = [](uint32_t limit) {
    const LoopProbe probe =
        makeLoopProbe(kernel("while (b[i] < a[i]) { b[i] += 1; }"), 0, ir::Stage::Compute, limit);
    return resultOf<uint32_t>(probe.frame, probe.flag);
  };
  EXPECT_THAT(flagAt(kLength - 1), Each(0));
  EXPECT_THAT(flagAt(kLength - 2), ElementsAre(1));
}

TEST(FixedSizePass, KeepsItsTargetAtHalfResolution) {
  test::Sketch sketch({64, 64});
  const frame::TextureId shadow = sketch.addTarget("shadow", ir::TextureFormat::R16Float);
  sketch.frame.textures[shadow].followsScreen = false;
  sketch.pass().colors[0].view = {shadow};
  sketch.fill("1");
  EXPECT_EQ(vary(sketch.frame, Experiment::HalfResolution).textures[shadow].size.width, 64);
  EXPECT_EQ(vary(sketch.frame, Experiment::HalfTarget).textures[shadow].size.width, 32);
}

}  // namespace
}  // namespace matiz::variant
