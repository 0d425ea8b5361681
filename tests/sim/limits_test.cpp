#include <cmath>
#include <thread>

#include <gmock/gmock.h>

#include "sim/drawing.hpp"
#include "support/errors.hpp"

namespace matiz::sim {
namespace {

using frame::BufferRange;
using test::errorFrom;
using testing::HasSubstr;

TEST(IndirectDraws, StayInsideTheirBuffers) {
  const auto counted = [](const std::vector<uint32_t>& arguments) {
    Drawing drawing({16, 16});
    drawing.addRandom(3, 1).indirect = BufferRange{drawing.addBuffer(arguments)};
    drawing.draw().indices =
        frame::Indices{{drawing.addBuffer<uint32_t>({0, 1, 2, 3, 0x7FFFFFFF, UINT32_MAX})}};
    return drawing.count().work;
  };
  const WorkCounts wild = counted({6, 1, 0, 0, 0});
  EXPECT_EQ(wild.triangles, 2);
  EXPECT_EQ(wild.culledTriangles, 1);
  EXPECT_EQ(counted({6, 2, 0, 0x80000000, UINT32_MAX}).triangles, 4);
  EXPECT_EQ(counted({6, 1, UINT32_MAX, 0, 0}).triangles, 0);
  EXPECT_EQ(counted({UINT32_MAX, 1, 0, 0, 0}).triangles, 0);
  EXPECT_THAT(errorFrom([&] { counted({6, UINT32_MAX, 0, 0, 0}); }), HasSubstr("too large"));
}

TEST(Viewports, MayHaveAnySizeAndPlace) {
  const auto fragments = [](frame::Viewport viewport) {
    Drawing drawing({8, 8}, 4);
    drawing.fill("1").viewport = viewport;
    return drawing.count().coveredPixels;
  };
  EXPECT_EQ(fragments({-1e6, -1e6, 2e6, 2e6}), 64);
  EXPECT_EQ(fragments({-4, 6, 8, 8}), 8);
  EXPECT_EQ(fragments({0, 0, 0, 8}), 0);
  EXPECT_EQ(fragments({NAN, 1e30F, INFINITY, 8}), 0);
}

TEST(Limits, AreNamed) {
  EXPECT_THAT(errorFrom([] { Drawing({1, 1}).count({.profile = {.waveLanes = 48}}); }),
              HasSubstr("not 48"));
  Drawing drawing({1, 1});
  drawing.addKernel("@compute @workgroup_size(64) fn c() {}", drawing.addBuffer<float>({0}))
      .workgroups = {65535, 65535, 65535};
  EXPECT_THAT(errorFrom([&] { drawing.count(); }), HasSubstr("too large"));
}

TEST(Limits, StopAnEndlessLoopOnAnyThread) {
  Drawing drawing({256, 256});
  drawing.addDraw(
      "out vec4 c; void main() {\n c = gl_FragCoord; while (c.x > 200.0) c.y += 1.0; }");
  EXPECT_THAT(errorFrom([&] { drawing.count({.stepLimit = 10000}); }), HasSubstr("sketch.glsl:4:"));
}

TEST(Progress, IsReportedOnTheCallersThread) {
  Drawing drawing({512, 512});
  drawing.fill("1");
  std::vector<std::thread::id> callers;
  drawing.count({.onProgress = [&] { callers.push_back(std::this_thread::get_id()); }});
  EXPECT_THAT(callers, testing::AllOf(testing::Not(testing::IsEmpty()),
                                      testing::Each(std::this_thread::get_id())));
}

TEST(Dispatches, NumberTheInvocationsOfOddWorkgroups) {
  Drawing drawing({1, 1});
  const frame::BufferId out = drawing.addBuffer(std::vector<uint32_t>(size_t{15} * 4 * 200));
  drawing
      .addKernel(R"(
      @group(0) @binding(0) var<storage, read_write> out: array<u32>;
      @compute @workgroup_size(3, 2, 5) fn c(
          @builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u,
          @builtin(local_invocation_index) index: u32, @builtin(workgroup_id) group: vec3u,
          @builtin(num_workgroups) groups: vec3u) {
        let agree = all(id == group * vec3u(3, 2, 5) + local) && index == dot(local, vec3u(1, 3, 6));
        out[dot(id, vec3u(1, 15, 60))] += select(0, dot(groups, vec3u(1000, 100, 1)), agree);
      })",
                 out)
      .workgroups = {5, 2, 40};
  const Simulation simulation = simulate(drawing.frame);
  EXPECT_THAT(test::valuesOf<uint32_t>(simulation.memory.read(out)), testing::Each(5240));
  EXPECT_EQ(simulation.counts.passes[1].work.computeInvocations, 30 * 400);
  EXPECT_EQ(simulation.counts.passes[1].shaders.at(0).waves, 400);
}

}  // namespace
}  // namespace matiz::sim
