#include "ir/rewrite.hpp"

#include "ir/rewrite_where.hpp"
#include "ir/validate.hpp"
#include "ir/walk.hpp"
#include "support/module_test.hpp"

namespace matiz::ir {
namespace {

using Rewrite = ModuleTest;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Rewrite, AReplacementReachesUsersInNestedBlocks) {
  const ValueId sine = b.op(Op::Sin, {b.number(kFloat, 1)});
  b.jump(Op::Discard);
  b.inside(b.branch(b.boolean(true)), kThen).let("x", sine);

  rewrite(module, b.block(), [&](const Builder& builder, ValueId id) {
    if (module[id].op == Op::Discard) return ValueId{};
    return id == sine ? builder.op(Op::Sin, {builder.keep(id)}) : builder.keep(id);
  });
  EXPECT_THAT(dump(module), HasSubstr(R"(fn main():
  %0: f32 = Sin 1.0
  %1: f32 = Sin %0
  If true
  then:
    %2.x: f32 = Let %1
)"));
}

TEST_F(Rewrite, WhereShowsTheRuleOnlyWhatIsWantedAndReached) {
  const FunctionId callee = module.addFunction("callee");
  const ValueId one = b.number(kFloat, 1);
  const ValueId inCallee = bodyOf(callee).op(Op::Sin, {one});
  bodyOf(module.addFunction("unreached")).op(Op::Sin, {one});
  b.call(callee);
  const ValueId sine = b.op(Op::Sin, {one});
  const Builder arm = b.inside(b.branch(b.boolean(true)), kThen);
  arm.call(callee);
  const ValueId user = arm.let("x", sine);

  std::vector<ValueId> shown;
  rewriteWhere(
      module, [](const Instruction& instruction) { return instruction.op == Op::Sin; },
      [&](const Builder& builder, ValueId id) {
        shown.push_back(id);
        return builder.op(Op::Sin, {builder.keep(id)});
      });
  validate(module);
  EXPECT_THAT(shown, testing::UnorderedElementsAre(sine, inCallee));
  EXPECT_THAT(module[module[user].operands[0]].operands, ElementsAre(sine));
}

TEST_F(Rewrite, ACloneSharesNothingAndCanBindAParameter) {
  const FunctionId original = module.addFunction("pick", kInt);
  const ValueId selector = module.addParameter(original, "selector", kInt);
  const ValueId value = module.addParameter(original, "value", kInt);
  const Builder body = bodyOf(original);
  const Builder arm = body.addCase(body.switchOn(selector), {b.number(kInt, 3)}, true);
  arm.jump(Op::Return, arm.op(Op::Negate, {value}));

  const ValueId seven = b.number(kInt, 7);
  b.call(original, {seven, seven});
  b.call(cloneFunction(module, original, {{selector, seven}}), {seven});
  validate(module);
  EXPECT_THAT(dump(module), HasSubstr(R"(fn pick(%5.value: i32) -> i32:
  Switch 7
  case 3 default:
    %6: i32 = Negate %5.value
    Return %6
)"));
}

TEST_F(Rewrite, WalksSeeEachCalleeOnceAndFirst) {
  const FunctionId middle = module.addFunction("middle");
  const FunctionId leaf = module.addFunction("leaf");
  const GlobalId unused = module.addGlobal("unused", {.type = kVec2});
  const GlobalId used = module.addGlobal("used", {.type = kVec2});
  bodyOf(module.addFunction("unreached")).load(unused);
  const ValueId part = bodyOf(leaf).index(module[used].value, b.zero(kInt));
  bodyOf(middle).call(leaf);
  b.call(middle);
  b.call(leaf);

  EXPECT_THAT(reachableFunctions(module), ElementsAre(leaf, middle, main));
  EXPECT_THAT(usedGlobals(module, main), ElementsAre(used));
  EXPECT_EQ(rootOf(module, part), module[used].value);
}

}  // namespace
}  // namespace matiz::ir
