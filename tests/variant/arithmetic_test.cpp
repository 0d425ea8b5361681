#include "variant/variant_test.hpp"

namespace matiz::variant {
namespace {

using ir::Op;

struct ReadCase {
  const char* name;
  std::string source;
  /// The channels of iChannel0 and iChannel1 that the picture depends on.
  std::array<std::string, 2> channels;
};

const ReadCase kReadCases[] = {
    {"AllChannels",
     mainImage("vec4 t = texture(iChannel0, p / 32.); color = sin(t * t.a * 9.);"),
     {"rgba", ""}},
    {"SomeChannels",
     mainImage("vec4 t = texture(iChannel0, p / 32.) * 2.;"
               "color = vec4(sin(t.g), texelFetch(iChannel1, ivec2(p), 0).ab, t.r);"),
     {"g", "ba"}},
    {"DependentRead",
     mainImage("color = sin(texture(iChannel1, texture(iChannel0, p / 32.).zw).rrrr);"),
     {"ba", "r"}},
    {"InLoopsAndCalls",
     mainImage("for (int i = 0; i < 4; i++) { add(iChannel0, p, color); if (i > 1) continue;"
               "color.r += sin(tap(iChannel1, p + float(i)).a); }",
               "vec4 tap(sampler2D s, vec2 p) { return textureLod(s, p / 32., 0.); }"
               "void add(sampler2D s, vec2 p, inout vec4 sum) { sum.g += sin(tap(s, p).a); }"),
     {"a", "a"}},
    {"BehindAnEarlyReturn",
     mainImage("if (p.x < 16.) { color = sin(texture(iChannel0, p / 32.).rrrr); return; }"
               "color = p.y < 16. ? sin(texture(iChannel1, p / 32.).bbbb) : vec4(0);"),
     {"r", "b"}},
    {"OnlyAsACondition",
     mainImage("if (texture(iChannel0, p / 32.).b > .5) color = vec4(sin(p.x));"),
     {"b", ""}},
    {"NeverUsed",
     mainImage(
         "vec4 unused = texture(iChannel1, p); color = sin(texture(iChannel0, p / 32.).rrrr);"),
     {"r", ""}},
};

class NoArithmetic : public test::DeviceTest, public testing::WithParamInterface<ReadCase> {};

TEST_P(NoArithmetic, DependsOnExactlyTheChannelsThatTheShaderReads) {
  const frame::Frame variant = vary(sceneOf(GetParam().source, {"iChannel0=noise:32x32:rgba8unorm",
                                                                "iChannel1=noise:32x32:rgba8unorm"})
                                        .frame,
                                    Experiment::NoArithmetic);
  EXPECT_EQ(countOps(variant, Op::Sin), 0);

  const frame::Image before = render(variant);
  for (size_t unit = 0; unit < 2; ++unit) {
    if (GetParam().channels[unit].empty()) continue;
    const frame::TextureId texture = findTexture(variant, "iChannel" + std::to_string(unit));
    for (size_t channel = 0; channel < 4; ++channel) {
      const bool isRead = GetParam().channels[unit].find("rgba"[channel]) != std::string::npos;
      const double same =
          matchingShare(before, render(withChannelChanged(variant, texture, channel)));
      EXPECT_TRUE(isRead ? same < 0.8 : same == 1) << unit << "rgba"[channel] << ": " << same;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Shaders, NoArithmetic, testing::ValuesIn(kReadCases),
                         [](const auto& test) { return test.param.name; });

using Arithmetic = test::DeviceTest;

TEST_F(Arithmetic, DroppingItKeepsAddressesAndDropsDeadReads) {
  const frame::Frame variant =
      vary(sceneOf(mainImage("vec4 dead = texture(iChannel1, tan(p));"
                             "color = exp(texture(iChannel0, cos(p)));"
                             "for (int i = 0; i < iFrame; i++) color = sqrt(color);"))
               .frame,
           Experiment::NoArithmetic);
  EXPECT_EQ(countOps(variant, Op::TextureSample), 1);
  EXPECT_EQ(countOps(variant, Op::Cos), 1);
  for (const Op op : {Op::Tan, Op::Exp, Op::Sqrt, Op::Loop}) EXPECT_EQ(countOps(variant, op), 0);
}

TEST_F(Arithmetic, DroppingItKeepsCoverage) {
  const frame::Frame frame =
      sceneOf(mainImage("if (length(p - 16.) > 9.) discard; color = vec4(1);")).frame;
  const frame::Image normal = render(frame);
  const frame::Image varied = render(vary(frame, Experiment::NoArithmetic));
  size_t covered = 0;
  for (uint32_t y = 0; y < 32; ++y) {
    for (uint32_t x = 0; x < 32; ++x) {
      if (normal.at(x, y)[3] == 0) {
        ASSERT_EQ(varied.at(x, y)[3], 0);
      }
      covered += varied.at(x, y)[3] > 0 ? 1 : 0;
    }
  }
  EXPECT_GT(covered, 240);
}

TEST_F(Arithmetic, DoublingItKeepsThePictureAndTheReads) {
  const frame::Frame frame =
      sceneOf(
          mainImage(
              "float t = 0.; vec2 q[2];"
              "for (int i = 0; i < 9 && t < 3.; i++) { q[i & 1] = p * t; t += height(q[i & 1]); }"
              "color = vec4(t > 2. ? cos(t) : g, t / 4., q[1] / 99.);",
              "float g = .25; float height(inout vec2 p) { p += 1.; g *= 1.1;"
              "  return .3 + texture(iChannel0, sin(p)).r; }"))
          .frame;
  const frame::Frame doubled = vary(frame, Experiment::DoubleArithmetic);
  EXPECT_EQ(countOps(doubled, Op::Sin), 2);
  EXPECT_EQ(countOps(doubled, Op::Cos), 2);
  EXPECT_EQ(countOps(doubled, Op::TextureSample), 1);
  EXPECT_EQ(matchingShare(render(frame), render(doubled)), 1);
}

TEST_F(Arithmetic, StaysWhenTheReadsGo) {
  const frame::Frame frame = sceneOf(mainImage("color = exp(-texture(iChannel0, cos(p)));")).frame;
  const frame::Frame variant = vary(frame, Experiment::NoReads);
  EXPECT_EQ(countOps(variant, Op::TextureSample), 0);
  EXPECT_EQ(countOps(variant, Op::Cos) + countOps(variant, Op::Exp), 2);
  const frame::Frame bare = vary(frame, Experiment::NoShading);
  EXPECT_EQ(countOps(bare, Op::TextureSample) + countOps(bare, Op::Cos) + countOps(bare, Op::Exp),
            0);
}

}  // namespace
}  // namespace matiz::variant
