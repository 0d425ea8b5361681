#include <gmock/gmock.h>

#include "emit/inlining.hpp"
#include "emit/namer.hpp"
#include "emit/numbers.hpp"
#include "support/module_test.hpp"

namespace matiz::emit {
namespace {

using namespace ir;

TEST(Namer, StaysCloseToWhatIsAsked) {
  Namer namer([](const std::string& name) { return name == "filter" || name == "a_1"; });
  EXPECT_EQ(namer.claim("a"), "a");
  EXPECT_EQ(namer.claim("a"), "a_2");
  EXPECT_EQ(namer.claim("filter"), "filter_");
  EXPECT_EQ(namer.claim("filter_"), "filter_1");
  EXPECT_EQ(namer.claim("__x"), "_x");
  EXPECT_EQ(namer.claim("_"), "unnamed");
  EXPECT_EQ(namer.claim("2 d"), "v2_d");
}

TEST(Namer, HidesOnlyWhatIsNoLongerUsed) {
  Namer namer([](const std::string&) { return false; });
  namer.claim("early", 5);
  namer.claim("late", 20);
  for (const Position start : {10, 30}) {
    namer.openScope(start);
    EXPECT_EQ(namer.claim("early", start + 1), "early");
    EXPECT_EQ(namer.claim("late", start + 2), start == 10 ? "late_1" : "late");
    namer.closeScope();
  }
  EXPECT_EQ(namer.claim("early"), "early_1");
}

TEST(Numbers, AreTheShortestThatReadBack) {
  std::string text;
  for (const float value : {0.1F, 1.0F, -0.0F, 100000.0F, 1e-5F, 1.5e20F, 1.0F / 3, 1e-45F}) {
    appendFloat(text, value);
    text += ' ';
  }
  EXPECT_EQ(text, "0.1 1.0 -0.0 100000.0 1e-5 1.5e20 0.33333334 1e-45 ");
}

class InliningTest : public ModuleTest {
 protected:
  bool isInline(ValueId id) { return Inlining(module).isInline(id); }

  ValueId x = b.variable("x", kFloat);
  ValueId y = b.variable("y", kFloat);
};

TEST_F(InliningTest, ALoadPassesOnlyStoresToOtherVariables) {
  const ValueId fromX = b.load(x);
  const ValueId fromY = b.load(y);
  b.store(x, b.zero(kFloat));
  b.let("sum", b.op(Op::Add, {fromX, fromY}));
  EXPECT_FALSE(isInline(fromX));
  EXPECT_TRUE(isInline(fromY));
}

TEST_F(InliningTest, NothingSinksIntoABranchOrALoop) {
  const ValueId sine = b.op(Op::Sin, {b.load(x)});
  const ValueId cosine = b.op(Op::Cos, {b.load(x)});
  b.inside(b.branch(unknown(kBool)), kThen).store(y, sine);
  b.inside(b.loop(), kBody).store(y, cosine);
  EXPECT_FALSE(isInline(sine));
  EXPECT_FALSE(isInline(cosine));
}

TEST_F(InliningTest, CallsWithEffectsKeepTheirOrder) {
  const GlobalId seed = module.addGlobal("seed", {.type = kFloat});
  const FunctionId next = module.addFunction("next", kFloat);
  bodyOf(next).store(seed, b.zero(kFloat));
  bodyOf(next).jump(Op::Return, b.zero(kFloat));
  const ValueId before = b.load(seed);
  const ValueId first = b.call(next);
  const ValueId second = b.call(next);
  b.let("all", b.construct(kVec3, {second, first, before}));
  EXPECT_FALSE(isInline(before));
  EXPECT_FALSE(isInline(first));
  EXPECT_TRUE(isInline(second));
}

TEST_F(InliningTest, ADerivativeStaysAheadOfAReturn) {
  const ValueId slope = b.op(Op::Ddx, {b.load(x)});
  b.inside(b.branch(unknown(kBool)), kThen).jump(Op::Return);
  b.store(y, slope);
  EXPECT_FALSE(isInline(slope));
}

}  // namespace
}  // namespace matiz::emit
