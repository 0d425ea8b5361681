#include "study/count.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "report/count_report.hpp"
#include "study/heat_maps.hpp"
#include "study/msaa.hpp"
#include "support/frames/shader_scene.hpp"
#include "support/frames/sketch.hpp"

namespace matiz::study {
namespace {

using ir::TextureFormat;
using Reach = HazardCount::Reach;
using testing::ElementsAre;
using testing::HasSubstr;

/// The left half of each quad takes line 6, and the right half line 8.
constexpr const char* kStripes = R"(float heavy(float x) {
  for (int i = 0; i < 10; i++) x = sin(x);
  return x;
}
void mainImage(out vec4 color, vec2 p) { if (fract(p.x * 0.5) < 0.5) {
    color = vec4(heavy(p.y));
  } else {
    color = texture(iChannel0, p) + sqrt(p.y - 2.0);
  }
}
)";

Count stripes(sim::Options options = {}) {
  return count(test::sceneOf(kStripes, {"iChannel0=noise:4x4:rgba8unorm,nearest"}).frame,
               std::move(options));
}

TEST(Count, SumsByLine) {
  const PassCount pass = stripes().passes.at(0);
  uint64_t operations = 0;
  for (const LineCount& line : pass.lines) {
    operations += line.operations;
    EXPECT_EQ(line.reads, line.location.line == 8 ? 512 : 0);
    if (line.location.line != 2) continue;
    EXPECT_EQ(line.flops, 512 * 10);
    EXPECT_EQ(line.lostOperations, line.operations);
  }
  // The rest is in the vertex stage and the wrapper, which have no line.
  EXPECT_THAT(operations, testing::AllOf(testing::Le(pass.counts.work.operations),
                                         testing::Gt(pass.counts.work.operations * 0.9)));
  EXPECT_EQ(pass.overdraw, 1);
}

TEST(Count, ChargesABranchWithTheFunctionsThatItCalls) {
  const PassCount pass = stripes({.profile = {.waveLanes = 16}}).passes.at(0);
  ASSERT_EQ(pass.branches.size(), 2);
  const BranchCount& loop = pass.branches[0];
  EXPECT_EQ(loop.kind, BranchCount::Kind::Loop);
  EXPECT_EQ(loop.takenLanes, 512 * 10);
  EXPECT_EQ(loop.divergentWaves, 0);
  const BranchCount& split = pass.branches[1];
  EXPECT_EQ(split.location.line, 5);
  EXPECT_EQ(split.location.column, 42);
  EXPECT_EQ(split.waves, 64);
  EXPECT_EQ(split.divergentWaves, 64);
  EXPECT_EQ(split.lostOperations, pass.lostOperations);
}

TEST(Count, ReportsTellCountedFromModelled) {
  const Count result = stripes();
  EXPECT_THAT(report::text(result, {}),
              testing::AllOf(HasSubstr("32x32, counted"), HasSubstr("1,024 shaded on 1,024 pixels"),
                             HasSubstr("* Modelled."), HasSubstr("32 lanes met a square root")));
  EXPECT_THAT(report::annotatedSources(result, {}),
              testing::AllOf(HasSubstr("32   100%     5  void mainImage"),
                             HasSubstr("^ sqrt hazard in 32 lanes, such as sqrt(-0.5)")));
  const nlohmann::ordered_json pass = report::toJson(result).at("passes").at(0);
  EXPECT_EQ(pass.at("bytes_requested"), (512 + 1024) * 4);
  EXPECT_EQ(pass.at("bytes_moved"), (16 + 1024) * 4);
  EXPECT_EQ(pass.at("hazards").front().at("example").at("pixel"), nlohmann::ordered_json({1, 30}));
  EXPECT_EQ(pass.at("hazards").front().at("reaches"), "picture");
}

TEST(Count, MapsMarkTheirPixels) {
  const std::vector<HeatMap> maps = heatMaps(stripes({.keepsMaps = true}).passes[0].counts);
  ASSERT_EQ(maps.size(), 6);
  EXPECT_EQ(maps[2].name, "helpers");
  EXPECT_THAT(maps[2].image.at(3, 3), ElementsAre(0, 0, 0, 1));
  EXPECT_GT(maps[3].image.at(3, 3)[0], 0.5);
  EXPECT_EQ(maps[5].name, "hazards");
  EXPECT_EQ(maps[5].image.at(1, 31)[0], 1);
  EXPECT_LT(maps[5].image.at(0, 31)[0], 0.5);
}

/// A bad power in the first pass, which two more read in turn.
HazardCount throughBloom(std::string_view first, std::string_view second,
                         TextureFormat format = TextureFormat::RGBA16Float) {
  test::Sketch sketch({8, 8});
  const frame::TextureId scene = sketch.addTarget("scene", format);
  const frame::TextureId glow = sketch.addTarget("glow", TextureFormat::RGBA16Float);
  sketch.pass().colors[0].view = {scene};
  sketch.fill(first, "float bad() { return pow(gl_FragCoord.x < 1. ? -1e-7 : 0., 2.6); }");
  constexpr std::string_view kRead =
      "uniform sampler2D t; float seen() { return texelFetch(t, ivec2(0), 0).r; }";
  sketch.addPass(glow).name = "blur";
  sketch.fill(second, kRead);
  sketch.bindTexture("t", {scene});
  sketch.addPass(sketch.frame.output).name = "show";
  sketch.fill("seen()", kRead);
  sketch.bindTexture("t", {glow});
  return count(sketch.frame).passes[0].hazards.at(0);
}

TEST(Count, FollowsABadValueThroughLaterPasses) {
  const HazardCount hazard = throughBloom("bad()", "mix(1., seen(), gl_FragCoord.x - 0.5)");
  EXPECT_EQ(hazard.hazard.lanes, 8);
  EXPECT_EQ(hazard.example, "pow(-1e-07, 2.6)");
  EXPECT_EQ(hazard.reach, Reach::Picture);
  EXPECT_THAT(hazard.carriedBy, ElementsAre("blur", "show"));
}

TEST(Count, SaysWhereABadValueStops) {
  EXPECT_EQ(throughBloom("bad() > 0. ? 1. : 0.", "seen()").reach, Reach::Nowhere);
  EXPECT_EQ(throughBloom("bad()", "seen() > 0. ? 1. : 0.").reach, Reach::Output);
  // The second pass's own infinities are not the first's, whose target cannot hold any.
  const HazardCount apart = throughBloom("bad()", "1. / seen()", TextureFormat::RGBA8Unorm);
  EXPECT_EQ(apart.reach, Reach::Output);
  EXPECT_THAT(apart.carriedBy, testing::IsEmpty());
}

frame::Frame threeReads(frame::Extent size) {
  const std::string noise = fmt::format("=noise:{}x{}:rgba16float,linear", size.width, size.height);
  return test::sceneOf(test::mainImage("vec2 uv = p / iResolution.xy; color = texture(iChannel0, "
                                       "uv) + texture(iChannel1, uv) + texture(iChannel2, uv);"),
                       {"iChannel0" + noise, "iChannel1" + noise, "iChannel2" + noise}, size,
                       TextureFormat::RGBA16Float)
      .frame;
}

TEST(Count, ThreeHalfFloatReadsAndAWriteAt1440pAre118Megabytes) {
  frame::Frame frame = threeReads({64, 36});
  for (frame::Texture& texture : frame.textures) {
    texture.size = {2560, 1440};
    texture.contents.clear();
  }
  // Its size is a uniform too.
  frame.buffers =
      test::sceneOf(test::mainImage("color = iResolution.xyzx;"), {}, {2560, 1440}).frame.buffers;
  const PassCount desktop = count(frame).passes[0];
  EXPECT_EQ(desktop.bytesRequested, 117'964'800);
  EXPECT_EQ(desktop.bytesMoved, 117'964'800);
  EXPECT_NEAR(desktop.hypothesis.budgetShare, 0.014, 0.0005);
  EXPECT_EQ(desktop.hypothesis.balance, 40);
  EXPECT_EQ(desktop.hypothesis.leaning, Verdict::Memory);
  EXPECT_NEAR(count(frame, {.profile = sim::phoneProfile()}).passes[0].hypothesis.budgetShare, 0.14,
              0.005);

  const Hypothesis sampled = sampleHypothesis(frame, {}).value();
  EXPECT_LT(sampled.sampledShare, 0.05);
  EXPECT_NEAR(sampled.bytesMoved, 117'964'800, 1e6);
  EXPECT_NEAR(sampled.intensity / desktop.hypothesis.intensity, 1, 0.02);
}

TEST(Hypothesis, SaysWhenTheExperimentsDisagree) {
  const frame::Frame frame =
      test::sceneOf(test::mainImage("for (int i = 0; i < 64; i++) p = sin(p); color = p.xyxy;"))
          .frame;
  const Hypothesis hypothesis = sampleHypothesis(frame, {}).value();
  EXPECT_EQ(hypothesis.leaning, Verdict::Compute);
  const auto textFor = [&](Verdict verdict) {
    return report::text(Diagnosis{{{.verdict = verdict, .hypothesis = hypothesis}}}, {});
  };
  EXPECT_THAT(textFor(Verdict::Compute), testing::ContainsRegex("experiments[ \n]+agree"));
  EXPECT_THAT(textFor(Verdict::Neither), HasSubstr("disagree"));
  EXPECT_THAT(textFor(Verdict::Inconclusive), testing::Not(HasSubstr("agree")));
}

TEST(Hypothesis, IsLeftOutWhereALoopRunsTooLong) {
  EXPECT_FALSE(sampleHypothesis(
      test::sceneOf(test::mainImage("while (p.x > 0.) p.y += 1.; color = p.xyxy;"), {}, {2, 2})
          .frame,
      {}));
}

TEST(Msaa, CountsFragmentsAndModelsTraffic) {
  // Two triangles over 8 by 8 pixels. Both have samples in the 8 on the diagonal.
  const auto at = [](uint32_t samples) {
    test::Sketch sketch({8, 8}, TextureFormat::RGBA8Unorm);
    if (samples > 1) {
      sketch.pass().colors[0] = {.view = {sketch.addTarget("color", TextureFormat::RGBA8Unorm, 4)},
                                 .resolve = {{sketch.frame.output}},
                                 .store = frame::StoreOp::Discard};
    }
    sketch
        .addDraw("out vec4 c; void main() { c = sin(gl_FragCoord); }",
                 "void main() { gl_Position = vec4((gl_VertexID & 1) * 2 - 1, (gl_VertexID & 2) - "
                 "1, 0, 1); }")
        .count = 4;
    sketch.pipeline().topology = frame::Topology::TriangleStrip;
    return sketch.frame;
  };
  const auto [one, four] = msaaCounts({at(1), at(4)}).passes[0].work;
  EXPECT_EQ(one.fragments, 64);
  EXPECT_EQ(four.fragments, 72);
  EXPECT_EQ(four.lanes, 80);
  EXPECT_EQ(four.edgePixels, 8);
  EXPECT_EQ(one.desktopBytes, 64 * 4);
  EXPECT_EQ(four.desktopBytes, (64 + (8 * 3)) * 4);
  EXPECT_EQ(four.desktopResolveBytes, four.desktopBytes + (64 * 4));
  EXPECT_NEAR(four.tilerBytes, one.tilerBytes, 2);
}

}  // namespace
}  // namespace matiz::study
