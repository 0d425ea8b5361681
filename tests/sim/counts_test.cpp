#include <algorithm>
#include <bit>
#include <numeric>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "sim/drawing.hpp"

namespace matiz::sim {
namespace {

using frame::Compare;
using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr uint32_t kSide = 128;
constexpr double kPixels = kSide * kSide;

/// Fills the screen with two triangles a cell.
Drawing grid(uint32_t cell, uint32_t samples, uint32_t side = kSide) {
  const uint32_t cells = side / cell;
  Drawing drawing({side, side}, samples);
  drawing.addWgsl(fmt::format(R"(
      @vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
        let corner = (vec2u(0x16, 0x34) >> vec2(i % 6)) & vec2u(1);
        return vec4f(vec2f(vec2(i / 6 % {0}, i / 6 / {0}) + corner) * 2 / {0} - 1, 0.5, 1);
      }}
      @fragment fn f() -> @location(0) vec4f {{ return vec4f(1); }})",
                              cells),
                  cells * cells * 6);
  return drawing;
}

TEST(Counts, OfAGridAreThoseOfHardware) {
  struct Row {
    uint32_t cell, samples;
    double fragments, lanes;
  };
  for (const Row& row : std::vector<Row>{{64, 1, 1, 1.03125},
                                         {64, 4, 1.015625, 1.03125},
                                         {8, 1, 1, 1.25},
                                         {8, 4, 1.125, 1.25},
                                         {2, 1, 1, 2},
                                         {2, 4, 1.5, 2},
                                         {1, 1, 1, 4},
                                         {1, 4, 2, 8}}) {
    SCOPED_TRACE(fmt::format("cells of {} at {}x", row.cell, row.samples));
    const PassCounts pass = grid(row.cell, row.samples).count();
    const WorkCounts& work = pass.work;
    EXPECT_EQ(work.fragments / kPixels, row.fragments);
    EXPECT_EQ(work.quads * 4 / kPixels, row.lanes);
    EXPECT_EQ(work.helperLanes, (work.quads * 4) - work.fragments);
    EXPECT_EQ(pass.shaders.at(1).lanes, work.quads * 4);
    EXPECT_EQ(pass.coveredPixels, kPixels);
    EXPECT_EQ(pass.edgePixels, row.samples == 1 ? 0 : kPixels / row.cell);
    EXPECT_EQ(work.partialFragments, 2 * pass.edgePixels);
    EXPECT_EQ(work.vertexInvocations, 3 * work.triangles);
  }
}

TEST(Counts, HoldAcrossRoundsOfGeometry) {
  Drawing drawing = grid(1, 1, 512);
  drawing.addDepth();
  drawing.pipeline().depthStencil = {Compare::Less, true};
  drawing.pass().draws.push_back(drawing.draw());
  const Simulation simulation = simulate(drawing.frame);
  const PassCounts& pass = simulation.counts.passes[0];
  EXPECT_EQ(pass.work.triangles, 4 * 512 * 512);
  EXPECT_EQ(pass.draws[0].work.fragments, 512 * 512);
  EXPECT_EQ(pass.draws[1].work.earlyRejections, 512 * 512);
  EXPECT_THAT(test::reds(simulation.memory.read(drawing.frame.output, 0)), Each(1));
}

/// Four layers in one draw, on a target that ends inside its tiles.
WorkCounts layers(bool frontToBack, std::string_view fragment, const Options& options = {}) {
  Drawing drawing({70, 10});
  drawing.addDepth();
  drawing.addWgsl(fmt::format(R"(
      @vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {{
        return vec4f(vec2f(vec2(i % 3 % 2, i % 3 / 2)) * 4 - 1, 0.5 + f32(i / 3) * {}, 1);
      }}
      struct Out {{ @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }}
      @fragment fn f(@builtin(position) p: vec4f) -> {})",
                              frontToBack ? 0.1 : -0.1, fragment),
                  12);
  drawing.pipeline().depthStencil = {Compare::Less, true};
  return drawing.count(options).work;
}

TEST(Counts, OfLayersShowTheEarlyDepthTest) {
  const auto perPixel = [](const WorkCounts& work) {
    return std::array{work.fragments / 700.0, work.earlyRejections / 700.0,
                      work.lateRejections / 700.0, work.depthTests / 700.0,
                      work.depthWrites / 700.0};
  };
  const char* plain = "@location(0) vec4f { return p; }";
  const char* discarding = "@location(0) vec4f { if p.x < 0 { discard; } return p; }";
  EXPECT_THAT(perPixel(layers(true, plain)), ElementsAre(1, 3, 0, 4, 1));
  EXPECT_THAT(perPixel(layers(false, plain)), ElementsAre(4, 0, 0, 4, 4));
  EXPECT_THAT(perPixel(layers(true, discarding)), ElementsAre(1, 3, 0, 4, 1));
  EXPECT_THAT(perPixel(layers(true, discarding, {.profile = {.discardDelaysDepth = true}})),
              ElementsAre(4, 0, 3, 4, 1));
  EXPECT_THAT(perPixel(layers(true, "Out { return Out(p, p.z); }")), ElementsAre(4, 0, 3, 4, 1));

  const WorkCounts holes =
      layers(true, "@location(0) vec4f { if p.z < 0.65 { discard; } return p; }");
  EXPECT_THAT(perPixel(holes), ElementsAre(3, 1, 0, 4, 1));
  EXPECT_EQ(holes.discards, 2 * 700);
}

/// Every number of a pass.
std::vector<double> numbersOf(const PassCounts& pass) {
  std::vector<double> numbers(pass.maps.cost.begin(), pass.maps.cost.end());
  const auto add = [&](const auto&... values) { (numbers.push_back(values), ...); };
  const auto addWords = [&]<class Counts>(const Counts& counts) {
    for (uint64_t word : std::bit_cast<std::array<uint64_t, sizeof counts / 8>>(counts)) add(word);
  };
  add(pass.coveredPixels, pass.edgePixels);
  for (const DrawCounts& draw : pass.draws) addWords(draw.work);
  for (const ShaderCounts& shader : pass.shaders) {
    add(shader.lanes, shader.waves, shader.operations, shader.lostOperations);
    for (const InstructionCounts& instruction : shader.instructions) addWords(instruction);
    for (const Hazard& hazard : shader.hazards) {
      add(hazard.lanes, hazard.place[0], hazard.place[1], hazard.place[2]);
    }
  }
  for (const ResourceTraffic& traffic : pass.traffic) add(traffic.requested, traffic.moved);
  return numbers;
}

TEST(Counts, DependOnNeitherThreadsNorBatches) {
  Drawing drawing({150, 100}, 4);
  drawing.addDepth();
  for (const float spread : {0.02F, 0.4F}) {
    drawing.addRandom(spread < 0.1 ? 9000 : 300, spread, R"(
        @fragment fn f(in: Varyings) -> @location(0) vec4f {
          var sum = in.color;
          for (var i = 0.0; i < in.color.r * 4; i += 1) { sum += sqrt(sum.gbar - 0.1); }
          if in.color.g < 0.4 { discard; }
          return fract(sum);
        })");
    drawing.pipeline().depthStencil = {Compare::Less, true};
  }
  drawing.pipeline().colors = {{frame::Blend{{.dst = frame::BlendFactor::SrcAlpha}}}};
  for (const DeviceProfile& profile :
       {DeviceProfile{},
        DeviceProfile{
            .waveLanes = 16, .waveFill = WaveFill::PerTriangle, .discardDelaysDepth = true}}) {
    const Simulation first =
        simulate(drawing.frame, {.profile = profile, .keepsMaps = true, .threads = 1});
    ASSERT_THAT(first.counts.passes[0].shaders.at(1).hazards, testing::Not(IsEmpty()));
    for (const uint32_t lanes : {64, 192, 1024}) {
      const Simulation other =
          simulate(drawing.frame,
                   {.profile = profile, .keepsMaps = true, .threads = 2, .batchLanes = lanes});
      EXPECT_TRUE(numbersOf(other.counts.passes[0]) == numbersOf(first.counts.passes[0])) << lanes;
      EXPECT_EQ(matchingShare(other.memory.read(drawing.frame.output, 0),
                              first.memory.read(drawing.frame.output, 0), 0),
                1);
    }
  }
}

TEST(Waves, CoverCompactBlocksOfPixels) {
  const auto divergent = [](uint32_t waveLanes, uint32_t width, uint32_t height) {
    Drawing drawing({kSide, kSide});
    drawing.addDraw(fmt::format(R"(out vec4 color; void main() {{
        ivec2 cell = ivec2(gl_FragCoord.xy) / ivec2({}, {});
        color = vec4(0);
        if (((cell.x ^ cell.y) & 1) == 0) color = sin(gl_FragCoord);
      }})",
                                width, height));
    const PassCounts pass = drawing.count({.profile = {.waveLanes = waveLanes}});
    uint64_t waves = 0;
    for (const InstructionCounts& counts : pass.shaders.at(1).instructions) {
      waves += counts.divergentWaves;
    }
    return waves * waveLanes / kPixels;
  };
  EXPECT_EQ(divergent(16, 4, 4), 0);
  EXPECT_EQ(divergent(32, 8, 4), 0);
  EXPECT_EQ(divergent(32, 4, 4), 1);
  EXPECT_EQ(divergent(64, 8, 8), 0);
}

TEST(Waves, AreFilledAsTheProfileSays) {
  const Drawing drawing = grid(2, 1);
  EXPECT_EQ(drawing.count().shaders.at(1).waves, kPixels / 2 / 8);
  EXPECT_EQ(drawing.count({.profile = {.waveFill = WaveFill::PerTriangle}}).shaders.at(1).waves,
            kPixels / 2);
}

TEST(Maps, AddUpToTheCounts) {
  Drawing drawing({100, 70}, 4);
  drawing.addRandom(90, 0.3F);
  const PassCounts pass = drawing.count({.keepsMaps = true});
  const auto sum = [](const auto& map) { return std::accumulate(map.begin(), map.end(), 0.0); };
  EXPECT_EQ(sum(pass.maps.fragments), pass.work.fragments);
  EXPECT_EQ(sum(pass.maps.helperLanes), pass.work.helperLanes);
  EXPECT_EQ(sum(pass.maps.isEdge), pass.edgePixels);
  EXPECT_EQ(sum(pass.maps.cost), pass.shaders.at(1).operations);
  EXPECT_EQ(std::ranges::count(pass.maps.fragments, 0), 7000 - pass.coveredPixels);
}

TEST(Sampling, RunsItsShareOfTilesAndOfWorkgroups) {
  Drawing drawing({512, 256});
  drawing.fill("1");
  drawing
      .addKernel(R"(
      @group(0) @binding(0) var<storage, read_write> runs: atomic<u32>;
      @compute @workgroup_size(8, 8) fn c() { atomicAdd(&runs, 1); })",
                 drawing.addBuffer<uint32_t>({0}))
      .workgroups = {64, 32, 1};
  const Simulation simulation = simulate(drawing.frame, {.sampleLanes = 16384});
  for (const PassCounts& pass : simulation.counts.passes) {
    EXPECT_EQ(pass.sampledShare, 0.125);
    EXPECT_EQ(pass.work.fragments + pass.work.computeInvocations, 16384);
  }
  EXPECT_THAT(test::valuesOf<uint32_t>(simulation.memory.read(frame::BufferId{0})),
              ElementsAre(16384));
}

// The triangle's left edge is at x = 0.75, so of its one pixel it covers sample 1 alone.
TEST(Multisampling, ExtrapolatesAVaryingUnlessItIsCentroid) {
  const auto drawn = [](std::string_view sampling) {
    Drawing drawing({1, 1}, 4);
    drawing.addWgsl(fmt::format(R"(
        struct V {{ @builtin(position) p: vec4f, @location(0) @interpolate(perspective, {}) x: f32 }}
        @vertex fn v(@builtin(vertex_index) i: u32) -> V {{
          let p = array(vec2f(0.5, -9), vec2f(0.5, 9), vec2f(8.5, 0))[i];
          return V(vec4f(p, 0, 1), p.x / 2 - 0.25);
        }}
        @fragment fn f(in: V) -> @location(0) vec4f {{ return vec4f(in.x, sqrt(in.x), 0, 1); }})",
                                sampling));
    return drawing;
  };
  const PassCounts centre = drawn("center").count({.keepsMaps = true});
  ASSERT_EQ(centre.shaders.at(1).hazards.size(), 1);
  const Hazard& hazard = centre.shaders[1].hazards[0];
  EXPECT_EQ(hazard.kind, HazardKind::Sqrt);
  EXPECT_EQ(hazard.lanes, 1);
  EXPECT_THAT(hazard.operands, ElementsAre(-0.25));
  EXPECT_THAT(centre.maps.hasHazard, ElementsAre(1));
  EXPECT_EQ(drawn("center").image().at(0, 0)[0], -0.25 / 4);

  EXPECT_THAT(drawn("centroid").count().shaders.at(1).hazards, IsEmpty());
  EXPECT_EQ(drawn("centroid").image().at(0, 0)[0], 0.125 / 4);
}

}  // namespace
}  // namespace matiz::sim
