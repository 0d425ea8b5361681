#include "sim/memory/traffic.hpp"

#include <random>

#include <gmock/gmock.h>

#include "sim/memory/attachments.hpp"
#include "sim_memory/rig.hpp"

namespace matiz::sim {
namespace {

using Role = ResourceTraffic::Role;
using Coordinate = std::array<float, 2>;

std::vector<ResourceTraffic> trafficOf(const Memory& memory, const DeviceProfile& profile,
                                       const std::vector<TrafficMeter>& meters,
                                       const PassCounts& counts = {}) {
  std::vector<const TrafficMeter*> pointers;
  pointers.reserve(meters.size());
  for (const TrafficMeter& meter : meters) pointers.push_back(&meter);
  return modelTraffic(memory, profile, pointers, counts);
}

/// Samples a texture once for each pixel of a 256 by 256 screen, in tiles shared among `threads`.
ResourceTraffic readScreen(frame::Extent size, const std::function<Coordinate(float, float)>& where,
                           size_t threads = 1) {
  const DeviceProfile profile{.cacheBytes = 64 << 10};
  Rig rig({.format = ir::TextureFormat::RGBA16Float, .size = size});
  rig.sampler.wrap.fill(frame::Wrap::Repeat);
  std::vector<TrafficMeter> meters;
  meters.reserve(threads);
  for (size_t i = 0; i < threads; ++i) meters.emplace_back(rig.memory, profile);
  Rig::Column u;
  Rig::Column v;
  rig.operands.coordinate = {u.data(), v.data()};
  for (uint32_t tile = 0; tile < 64; ++tile) {
    TrafficMeter& meter = meters[tile % threads];
    meter.beginUnit();
    for (uint32_t i = 0; i < 32 * 32; ++i) {
      const uint32_t x = (tile % 8 * 32) + (i % 32);
      const uint32_t y = (tile / 8 * 32) + (i / 32);
      const Coordinate at = where((x + 0.5F) / 256, (y + 0.5F) / 256);
      u[i % kGroupLanes] = std::bit_cast<Word>(at[0]);
      v[i % kGroupLanes] = std::bit_cast<Word>(at[1]);
      if ((i + 1) % kGroupLanes == 0) rig.sample(&meter);
    }
  }
  return trafficOf(rig.memory, profile, meters).at(0);
}

Coordinate aligned(float u, float v) {
  return {u, v};
}

Coordinate scattered(float u, float v) {
  std::minstd_rand random(static_cast<uint32_t>((u * 512) + (v * 512 * 512)) * 2654435761U);
  return {static_cast<float>(random() % 9973) / 9973, static_cast<float>(random() % 9973) / 9973};
}

constexpr uint64_t kScreenBytes = 256 * 256 * 8;

TEST(Traffic, AlignedReadsMoveWhatTheyAskFor) {
  const ResourceTraffic traffic = readScreen({256, 256}, aligned);
  EXPECT_EQ(traffic.requested, kScreenBytes);
  EXPECT_EQ(traffic.touched, kScreenBytes);
  EXPECT_EQ(traffic.moved, kScreenBytes);
}

TEST(Traffic, NeighbouringTilesShareTheirBorders) {
  const auto shifted = [](float u, float v) { return Coordinate{u + 0.005F, v + 0.005F}; };
  EXPECT_LT(readScreen({256, 256}, shifted).moved, kScreenBytes * 1.1);
}

TEST(Traffic, ASmallTextureMovesOnce) {
  EXPECT_EQ(readScreen({16, 16}, scattered).moved, 16 * 16 * 8);
}

TEST(Traffic, ScatteredReadsMoveFarMore) {
  // A footprint lies in 1.25 by 1.5 lines of 64 bytes on average, which is 15 times its 8 bytes.
  const ResourceTraffic traffic = readScreen({512, 512}, scattered);
  EXPECT_EQ(traffic.requested, kScreenBytes);
  EXPECT_NEAR(traffic.moved, 14.0 * kScreenBytes, 1.0 * kScreenBytes);
  EXPECT_EQ(readScreen({512, 512}, scattered, 3).moved, traffic.moved);
}

TEST(Traffic, AFootprintTouchesTheLinesOfItsTexels) {
  const auto linesAt = [](float x, float y) {
    Rig rig({.size = {16, 16}});
    rig.sampler.wrap.fill(frame::Wrap::Repeat);
    std::vector<TrafficMeter> meters;
    rig.at({x / 16, y / 16}).sample(&meters.emplace_back(rig.memory, DeviceProfile{}));
    return trafficOf(rig.memory, {}, meters).at(0).touched / 64;
  };
  EXPECT_EQ(linesAt(3.5, 3.5), 1);
  EXPECT_EQ(linesAt(3, 3), 1);
  EXPECT_EQ(linesAt(4, 3), 2);
  EXPECT_EQ(linesAt(4, 4), 4);
  EXPECT_EQ(linesAt(0, 0), 4);
}

TEST(Traffic, BuffersMoveWholeLinesForActiveLanes) {
  frame::Frame frame = frameWith({});
  const frame::BufferId buffer = frame.buffers.add({"points", 4096});
  const Memory memory(frame);
  std::vector<TrafficMeter> meters;
  TrafficMeter& meter = meters.emplace_back(memory, DeviceProfile{});
  const Rig::Column offsets{0, 4, 56, 1000, 2000};
  meter.touch(buffer, Role::Write, 4, offsets.data(), 8, {LaneMask::first(4), 1});
  meter.touch(buffer, Role::Geometry, 60, 70);
  const std::vector<ResourceTraffic> traffic = trafficOf(memory, {}, meters);
  ASSERT_EQ(traffic.size(), 2);
  EXPECT_EQ(traffic[0].role, Role::Write);
  EXPECT_EQ(traffic[0].requested, 32);
  EXPECT_EQ(traffic[0].moved, 3 * 64);
  EXPECT_EQ(traffic[1].requested, 70);
  EXPECT_EQ(traffic[1].moved, 3 * 64);
}

/// A pass that writes each of a million pixels once, with a tenth of them on edges.
struct MultisampledPass {
  explicit MultisampledPass(uint32_t samples) {
    const frame::Extent size{1000, 1000};
    frame::ColorAttachment color{{frame.textures.add({.size = size, .samples = samples})}};
    if (samples > 1) color.resolve = frame::TextureView{frame.textures.add({.size = size})};
    pass.colors = {color};
    counts = {.size = size, .samples = samples, .work = {.fragments = size.texels()}};
    counts.coveredPixels = size.texels();
    counts.edgePixels = samples > 1 ? size.texels() / 10 : 0;
  }

  uint64_t moved(const DeviceProfile& profile) const {
    uint64_t sum = 0;
    for (const auto& entry : modelAttachments(frame, pass, profile, counts)) sum += entry.moved;
    return sum;
  }

  frame::Frame frame;
  frame::RenderPass pass;
  PassCounts counts;
};

TEST(Traffic, OnTheDesktopOnlyEdgePixelsPayForSamples) {
  EXPECT_EQ(MultisampledPass(1).moved({}), 4'000'000);
  // 1.3 colours a pixel are written, and the resolve reads them and writes one.
  EXPECT_EQ(MultisampledPass(4).moved({}), 4 * (1'300'000 + 1'300'000 + 1'000'000));
}

TEST(Traffic, ATilerMovesOnlyWhatIsLoadedStoredOrResolved) {
  const DeviceProfile tiler{.tileBytes = 16 << 10};
  MultisampledPass multisampled(4);
  EXPECT_EQ(multisampled.moved(tiler), 20'000'000);
  multisampled.pass.colors[0].store = frame::StoreOp::Discard;
  EXPECT_EQ(multisampled.moved(tiler), MultisampledPass(1).moved(tiler));
  multisampled.pass.colors[0].load = frame::LoadOp::Load;
  EXPECT_EQ(multisampled.moved(tiler), 20'000'000);
}

TEST(Traffic, ATileShrinksAsAttachmentsGrowAndBinningGetsDearer) {
  const DeviceProfile tiler{.tileBytes = 16 << 10};
  MultisampledPass big(4);
  big.counts.work.triangles = 1000;
  const auto lists = [&] {
    return modelAttachments(big.frame, big.pass, tiler, big.counts).back();
  };
  EXPECT_EQ(tileSize(big.frame, big.pass, tiler), (frame::Extent{32, 32}));
  const uint64_t before = lists().moved;
  big.pass.colors.resize(3, big.pass.colors[0]);
  EXPECT_EQ(tileSize(big.frame, big.pass, tiler), (frame::Extent{16, 16}));
  EXPECT_GT(lists().moved, 2 * before);
}

TEST(Memory, CopiesContentsOnlyForAStepThatWritesThem) {
  frame::Frame frame;
  const frame::SharedBytes contents = frame::share(frame::Bytes(8, std::byte{7}));
  const frame::BufferId from = frame.buffers.add({"from", 8, contents});
  const frame::BufferId to = frame.buffers.add({"to", 8, contents});
  Memory memory(frame);
  memory.prepare(frame::BufferCopy{{from}, to});
  EXPECT_EQ(memory.buffer(from).data(), contents->data());
  memory.buffer(to)[1] = std::byte{1};
  EXPECT_EQ(memory.read(to)[0], std::byte{7});
  EXPECT_EQ(memory.read(to)[1], std::byte{1});
  EXPECT_EQ((*contents)[1], std::byte{7});
}

}  // namespace
}  // namespace matiz::sim
