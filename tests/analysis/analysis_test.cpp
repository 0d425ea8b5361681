#include <set>

#include <gmock/gmock.h>

#include "analysis/condition_depth.hpp"
#include "analysis/effects.hpp"
#include "analysis/loop_bounds.hpp"
#include "analysis/slice.hpp"
#include "analysis/static_cost.hpp"
#include "glsl/reader.hpp"
#include "ir/walk.hpp"

namespace matiz::analysis {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

ir::Module read(const std::string& body, const std::string& before = "") {
  const glsl::StageSource stage{
      {"test.glsl", "uniform float u; uniform int n; uniform sampler2D t; out vec4 o;" + before +
                        "void main() { vec2 p = gl_FragCoord.xy;" + body + "}"},
      ir::Stage::Fragment};
  return glsl::read({&stage, 1}).module;
}

/// Each test marks its statements with different functions, and asks which of them are live.
std::set<std::string_view> liveMarks(const std::string& body, const std::string& before = "") {
  const ir::Module module = read(body, before);
  const Slice live = liveSlice(module, module.entryPoints[0]);
  std::set<std::string_view> marks;
  ir::walkReachable(module, module.entryPoints[0].function, [&](ir::ValueId id) {
    const std::string_view name = info(module[id].op).wgsl;
    if (live.contains(id) && !name.empty()) marks.insert(name);
  });
  return marks;
}

TEST(Slice, LeavesOutAValueThatIsOverwritten) {
  EXPECT_THAT(liveMarks("float a = sin(u); a = cos(u); o = vec4(a); a = tan(u);"),
              ElementsAre("cos"));
}

TEST(Slice, KeepsAValueThatOnlyOneArmOverwrites) {
  EXPECT_THAT(liveMarks("float a = sin(u); if (exp(u) > 1.) a = cos(u); o = vec4(a);"),
              ElementsAre("cos", "exp", "sin"));
}

TEST(Slice, FollowsSingleComponentsAndMembers) {
  EXPECT_THAT(
      liveMarks("vec3 v = vec3(sin(u), cos(u), tan(u)); v.x = exp(u); v *= 2.; o = v.xzzx;"),
      ElementsAre("exp", "tan"));
  EXPECT_THAT(liveMarks("S s = S(sin(u), cos(u)); o = vec4(s.b);", "struct S { float a, b; };"),
              ElementsAre("cos"));
}

TEST(Slice, KeepsEarlierElementsWhenAnIndexIsUnknown) {
  EXPECT_THAT(liveMarks("float a[2]; a[0] = sin(u); a[n] = cos(u); o = vec4(a[0]);"),
              ElementsAre("cos", "sin"));
}

TEST(Slice, FollowsAValueRoundALoop) {
  EXPECT_THAT(liveMarks("float a = 0., b = 0., c = 0., d = 0.;"
                        "for (int i = 0; i < n; i++) { a = b; b = c; c = sin(u); d += cos(u); }"
                        "o = vec4(a);"),
              ElementsAre("sin"));
}

TEST(Slice, KeepsTheWaysOutOfALoopOnlyIfItKeepsTheLoop) {
  const std::string loop =
      "float a = 0.; for (;;) { if (sin(a) > u) break; a++; if (cos(a) > u) continue; a++; }";
  EXPECT_THAT(liveMarks(loop + "o = vec4(a);"), ElementsAre("cos", "sin"));
  EXPECT_THAT(liveMarks(loop + "o = vec4(u);"), IsEmpty());
}

TEST(Slice, KeepsAReturnOnlyIfItSkipsWork) {
  EXPECT_THAT(liveMarks("if (sin(u) > 0.) return; o = vec4(u); if (cos(u) > 0.) return;"),
              ElementsAre("sin"));
}

TEST(Slice, FollowsParametersResultsAndGlobalsThroughCalls) {
  EXPECT_THAT(liveMarks("float x, y; f(sin(u), cos(u), x, y); o = vec4(x + g);",
                        "float g, h; float f(float a, float b, out float x, out float y) {"
                        "  x = a; y = b; g = exp(u); h = log(u); return tan(u); }"),
              ElementsAre("exp", "sin"));
}

TEST(Slice, KeepsWhatDecidesADiscard) {
  EXPECT_THAT(liveMarks("f(sin(u)); o = vec4(1);", "void f(float a) { if (a > 0.) discard; }"),
              ElementsAre("sin"));
}

TEST(Slice, FindsTheChannelsThatSteer) {
  const ir::Module module =
      read("vec4 a = texture(t, p); o = a.x + texture(t, a.yy); if (a.w > u) o *= 2.;");
  const ir::EntryPoint& entry = module.entryPoints[0];
  const Slice steering = steeringSlice(module, entry, liveSlice(module, entry));
  std::vector<int> channels;
  ir::walkReachable(module, entry.function, [&](ir::ValueId id) {
    if (readsMemory(module, id)) channels.push_back(steering.demand(id) & 0xF);
  });
  EXPECT_THAT(channels, ElementsAre(0b1010, 0));
}

bool ends(const std::string& body, uint32_t limit, const std::string& before = "") {
  const ir::Module module = read(body, before);
  return provablyEnds(module, module.entryPoints[0].function, limit);
}

TEST(LoopBounds, CountsRoundsExactly) {
  for (const char* loop : {"for (int i = 0; i < 10; i++) {}", "for (int i = 20; i != 0; i -= 2) {}",
                           "for (float x = 1.; x < 1000.; x *= 2.) {}",
                           "const int N = 5; for (int i = 1; p.x > 0. && i <= 2 * N; ++i) {}"}) {
    EXPECT_TRUE(ends(loop, 10)) << loop;
    EXPECT_FALSE(ends(loop, 9)) << loop;
  }
}

TEST(LoopBounds, MultipliesThroughCalls) {
  const std::string inner = "void f() { for (int j = 0; j < 9; j++) {} }";
  EXPECT_TRUE(ends("for (int i = 0; i < 10; i++) f();", 109, inner));
  EXPECT_FALSE(ends("for (int i = 0; i < 10; i++) f();", 99, inner));
}

TEST(LoopBounds, ProvesNothingOfALoopThatMayNotEnd) {
  for (const char* loop : {
           "for (int i = 0; i < n; i++) {}",
           "for (int i = n; i < 4; i++) {}",
           "for (int i = 0; i < 4; i += n) {}",
           "for (int i = 0; i < 4; i++) { if (p.x > u) i = 0; }",
           "for (int i = 0; i < 4; i++) reset(i);",
           "for (int i = 0; i < 4 || p.x > u; i++) {}",
           "for (int i = 0; i != 5; i += 2) {}",
           "for (uint i = 4u; i >= 0u; i--) {}",
           "for (highp float x = 1e8; x < 1e8 + 64.; x++) {}",
           "for (float x = 0.; x != 1.; x += .25) {}",
           "while (p.x > u) {}",
       }) {
    EXPECT_FALSE(ends(loop, 1000, "void reset(inout int i) { i = 0; }")) << loop;
  }
}

TEST(StaticCost, WeighsALineByHowOftenItRuns) {
  const ir::Module module =
      read("\nfor (int i = 0; i < 5; i++)\n p = f(p);\n o = texture(t, p);",
           "\nvec2 f(vec2 v) { vec2 unused = cos(v); return sin(v) * (2. * 3.); }\n");
  std::map<uint32_t, std::pair<double, double>> byLine;
  for (const LineCost& line : staticCostByLine(module, module.entryPoints[0])) {
    byLine[line.location.line] = {line.operations, line.reads};
  }
  // Five calls of two sines, at four each, and two products.
  EXPECT_EQ(byLine[2], std::pair(50.0, 0.0));
  EXPECT_EQ(byLine[6], std::pair(0.0, 1.0));
}

uint32_t conditions(const std::string& body, const std::string& before = "") {
  const ir::Module module = read(body, before);
  return conditionDepth(module, module.entryPoints[0]).conditions;
}

TEST(ConditionDepth, CountsWhatNestsAndNotWhatFollows) {
  EXPECT_EQ(conditions("for (int i = 0; i < n; ++i) o += u;"), 0);
  EXPECT_EQ(conditions("if (u > 1.) o.x = 1.; if (u > 2.) o.y = 1.;"), 1);
  EXPECT_EQ(conditions("if (u > 1.) o.x = 1.; else if (u > 2.) o.y = 1.;"), 2);
  EXPECT_EQ(conditions("if (u > 1.) f();", "void f() { if (n > 1) o.x = 1.; }"), 2);
  EXPECT_EQ(conditions("switch (n) { case 1: o.x = 1.; break; case 2: o.y = 1.; break; "
                       "default: o.z = 1.; }"),
            3);
}

TEST(ConditionDepth, AJumpCoversWhatItSkips) {
  const auto loopThenIf = [](const std::string& jump) {
    return conditions("for (int i = 0; i < n; ++i) { if (u > 1.) " + jump +
                      "; } if (u > 2.) o.x = 1.;");
  };
  EXPECT_EQ(loopThenIf("return"), 2);
  EXPECT_EQ(loopThenIf("break"), 1);
  EXPECT_EQ(loopThenIf("continue"), 1);
  EXPECT_EQ(conditions("while (n > 0) { if (u > 1.) continue; if (u > 2.) o.x = 1.; }"), 2);
  EXPECT_EQ(conditions("f(); f();", "void f() { if (n > 1) return; o.x = 1.; }"), 1);
}

}  // namespace
}  // namespace matiz::analysis
