#include <cstring>

#include <gmock/gmock.h>

#include "scene/load.hpp"
#include "sim/simulate.hpp"
#include "wgsl/reader.hpp"

namespace matiz::test {
namespace {

/// Runs a kernel whose one buffer, `data`, has `words` zeros, and gives that buffer.
std::vector<uint32_t> runKernel(const std::string& source, uint32_t workgroups, uint32_t words,
                                const sim::Options& options = {}) {
  const scene::Sources sources{.name = "test",
                               .module = wgsl::read(std::array{SourceFile{"test.wgsl", source}})};
  const frame::Frame frame =
      scene::makeScene(sources,
                       {.buffers = {{"data", scene::BufferSetting::Kind::Zeros, "", words}},
                        .workgroups = {{workgroups, 1, 1}}})
          .frame;
  const auto buffer = std::ranges::find(frame.buffers, "data", &frame::Buffer::name);
  const frame::Bytes bytes =
      sim::simulate(frame, options)
          .memory.read(frame::BufferId{static_cast<uint32_t>(buffer - frame.buffers.begin())});
  std::vector<uint32_t> data(words);
  std::memcpy(data.data(), bytes.data(), words * sizeof(uint32_t));
  return data;
}

TEST(Compute, WorkgroupsOfAnySizeReduceThroughTheirOwnMemory) {
  for (const uint32_t size : {1U, 24U, 256U, 1000U}) {
    const std::vector<uint32_t> sums = runKernel("override size = " + std::to_string(size) + R"(u;
      @group(0) @binding(0) var<storage, read_write> data: array<u32>;
      var<workgroup> partial: array<u32, size>;
      @compute @workgroup_size(size)
      fn main(@builtin(local_invocation_index) i: u32, @builtin(workgroup_id) group: vec3u) {
        partial[i] += i + group.x;
        for (var step = 512u; step > 0u; step /= 2u) {
          workgroupBarrier();
          if (i < step && i + step < size) { partial[i] += partial[i + step]; }
        }
        if (i == 0u) { data[group.x] = partial[0]; }
      })",
                                                 70, 70);
    for (uint32_t group = 0; group < 70; ++group) {
      ASSERT_EQ(sums[group], (size * (size - 1) / 2) + (size * group)) << size;
    }
  }
}

TEST(Compute, ACounterHandsOutTheSameSlotsHoweverWorkIsSharedOut) {
  const std::string source = R"(
    @group(0) @binding(0) var<storage, read_write> data: array<atomic<u32>>;
    @compute @workgroup_size(32) fn main(@builtin(global_invocation_id) id: vec3u) {
      for (var i = 0u; i < id.x % 3u; i++) { atomicStore(&data[atomicAdd(&data[0], 1u) + 1u], id.x); }
    })";
  const std::vector<uint32_t> slots = runKernel(source, 300, 9601);
  EXPECT_EQ(slots[0], 9600U);
  EXPECT_EQ(slots, runKernel(source, 300, 9601, {.threads = 1, .batchLanes = 64}));
}

TEST(Compute, WildIndicesStayInsideTheirOwnArray) {
  const std::vector<uint32_t> data = runKernel(R"(
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    var<workgroup> near: array<u32, 2>;
    var<workgroup> far: u32;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
      var own: array<array<u32, 2>, 2>;
      own[0][id.x + 2u] = 5u;
      near[id.x + 2u] = 7u;
      data[i32(id.x) - 2000000000] = own[1][0] + far + 1u;
      data[id.x + 0xC0000000u] = own[0][1] + near[1];
    })",
                                               1, 3);
  EXPECT_THAT(data, testing::ElementsAre(1, 0, 12));
}

}  // namespace
}  // namespace matiz::test
