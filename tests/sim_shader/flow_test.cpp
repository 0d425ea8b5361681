#include <functional>

#include "sim_shader/fixture.hpp"

namespace matiz::test {
namespace {

using ir::Op;

/// Runs `float f(int x)` for each column x, and compares it with the same function in C++.
void expectSameAs(const std::string& functions, const std::function<double(int)>& expected) {
  const frame::Image image =
      SimulatedShader(mainImage("color = vec4(f(int(p.x)));", functions), {40, 6}).image();
  for (int x = 0; x < 40; ++x) EXPECT_EQ(image.at(x, 3)[0], expected(x)) << "x = " << x;
}

TEST(Flow, LanesLeaveLoopsAtTheirOwnTimeWithTheirOwnValues) {
  expectSameAs(R"(
    float f(int x) {
      int a = 0, b = 1, i;
      for (i = 0; i < 20; ++i) {
        if (i == x / 2) break;
        int old = a; a = b; b = old;
        if (((i + x) & 1) == 0) continue;
        b += 3;
        if (b > 17) return float(-a);
      }
      return float(a * 1000 + b * 30 + i);
    })",
               [](int x) {
                 int a = 0;
                 int b = 1;
                 int i = 0;
                 for (; i < 20 && i != x / 2; ++i) {
                   std::swap(a, b);
                   if (((i + x) & 1) != 0) b += 3;
                   if (((i + x) & 1) != 0 && b > 17) return -a;
                 }
                 return (a * 1000) + (b * 30) + i;
               });
}

TEST(Flow, AUniformCounterDiffersOnceLanesHaveLeft) {
  expectSameAs(R"(
    int rounds = 0;
    void tick(inout int n) { rounds += 2; n -= 3; }
    float f(int x) {
      do { for (int k = 0; k < 2; ++k) tick(x); } while (x > 0);
      return float(rounds);
    })",
               [](int x) { return 4 * std::max((x + 5) / 6, 1); });
}

TEST(Flow, SwitchesFallThroughAndBreakInsideLoops) {
  expectSameAs(R"(
    float f(int x) {
      int sum = 0;
      for (int i = 0; i < 3; ++i) {
        switch ((x + i) % 5) {
          default: sum += 1000; break;
          case 0: sum += 1;
          case 1: if (x > 20) break; sum += 10; continue;
          case 2: return float(-sum);
        }
        sum += 100;
      }
      return float(sum);
    })",
               [](int x) {
                 int sum = 0;
                 for (int i = 0; i < 3; ++i) {
                   const int selector = (x + i) % 5;
                   if (selector == 2) return -sum;
                   if (selector == 0) ++sum;
                   sum += selector > 2 ? 1100 : 10 + (x > 20 ? 90 : 0);
                 }
                 return sum;
               });
}

TEST(Flow, EachLaneIndexesItsOwnArraysVectorsAndMatrices) {
  expectSameAs(R"(
    struct Cell { float a[3]; vec2 b; };
    const float kTable[4] = float[](5.0, 6.0, 7.0, 8.0);
    float f(int x) {
      Cell cells[2];
      for (int i = 0; i < 6; ++i) cells[i / 3].a[i % 3] = float(i);
      if (x > 9) cells[x & 1].a[x % 3] += 10.0;
      mat2 m = mat2(0.0);
      m[x & 1][(x >> 1) & 1] = 100.0;
      return cells[1].a[x % 3] + m[1].x + kTable[x & 3] * 1000.0;
    })",
               [](int x) {
                 return 3 + (x % 3) + (x > 9 && x % 2 == 1 ? 10 : 0) + (x % 4 == 1 ? 100 : 0) +
                        ((5 + (x % 4)) * 1000);
               });
}

TEST(Flow, ADiscardedLaneStillHelpsItsQuad) {
  const frame::Image image =
      SimulatedShader(mainImage("if (p.x < 1.0) discard; color = vec4(dFdx(p.x * p.x));")).image();
  EXPECT_EQ(image.at(0, 0)[0], 0);
  EXPECT_EQ(image.at(1, 0)[0], 2);
}

/// What the waves ran, over what they run for one of two equal heavy arms.
double armsRun(const std::string& condition, bool selects = false) {
  const auto cost = [](const std::string& body) {
    const SimulatedShader shader(
        mainImage(
            body,
            "float arm(float x) { for (int i = 0; i < 32; ++i) x = sin(x * 3.0); return x; }\n"),
        {1024, 576});
    return static_cast<double>(shader.counts().operations + shader.counts().lostOperations);
  };
  return cost(selects
                  ? "color = vec4(mix(arm(p.x), arm(p.y), " + condition + "));"
                  : "if (" + condition + ") color = vec4(arm(p.x)); else color = vec4(arm(p.y));") /
         cost("color = vec4(arm(p.x));");
}

TEST(Divergence, ACircleCostsOneArmAndACheckerboardTwo) {
  const std::string circle = "length(p - iResolution.xy / 2.0) < 200.0";
  EXPECT_THAT(armsRun(circle), testing::AllOf(testing::Gt(1.01), testing::Lt(1.1)));
  EXPECT_NEAR(armsRun("((int(p.x) + int(p.y)) & 1) == 0"), 2, 0.05);
  EXPECT_NEAR(armsRun(circle, true), 2, 0.1);
}

TEST(Divergence, CountsWavesAndMaskedLanesAtEachWidth) {
  for (const uint32_t width : {4U, 16U, 32U, 64U, 128U}) {
    SCOPED_TRACE(width);
    const SimulatedShader shader(
        mainImage("color = vec4(0.0); if ((int(p.x) & 1) == 0) color = vec4(sin(p.y));"), {64, 64},
        {.profile = {.waveLanes = width}});
    const sim::InstructionCounts branch = shader.countsOf(Op::If);
    EXPECT_EQ(branch.waves, 4096 / width);
    EXPECT_EQ(branch.divergentWaves, branch.waves);
    EXPECT_EQ(branch.takenLanes, 2048U);
    EXPECT_EQ(shader.countsOf(Op::Sin).lanes, 2048U);
    EXPECT_EQ(shader.countsOf(Op::Sin).maskedLanes, 2048U);
  }
}

TEST(Divergence, ALoopLastsAsLongAsItsSlowestLane) {
  const auto loopTo = [](const std::string& bound) {
    return SimulatedShader(mainImage("color = vec4(p.x); for (int i = 0; i < " + bound +
                                     "; ++i) color.x = sin(color.x);"));
  };
  const SimulatedShader uneven = loopTo("((int(p.x) & 1) * 4 + 1)");
  EXPECT_EQ(uneven.countsOf(Op::Loop).divergentWaves, 32U);
  EXPECT_EQ(uneven.countsOf(Op::Loop).takenLanes, 1024U * 3);
  EXPECT_EQ(uneven.countsOf(Op::Sin).waves, 32U * 5);
  EXPECT_EQ(loopTo("int(5.0 * u)").countsOf(Op::Loop).divergentWaves, 0U);
}

}  // namespace
}  // namespace matiz::test
