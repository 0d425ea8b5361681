#include "ir/builder.hpp"

#include "ir/typing.hpp"
#include "ir/validate.hpp"
#include "support/errors.hpp"
#include "support/module_test.hpp"

namespace matiz::ir {
namespace {

using Building = ModuleTest;
using testing::HasSubstr;

TEST_F(Building, EqualConstantsAndTypesAreOne) {
  EXPECT_EQ(b.number(kVec2, 0), b.zero(kVec2));
  EXPECT_NE(b.number(kFloat, -0.0), b.zero(kFloat));
  EXPECT_NE(b.zero(kInt), b.zero(kUint));
  EXPECT_EQ(module.types.array(kVec2, 3), module.types.array(kVec2, 3));
  EXPECT_NE(module.types.addStruct("S", {{"x", kInt}}), module.types.addStruct("S", {{"x", kInt}}));
}

TEST_F(Building, NumbersAreRoundedToTheirType) {
  EXPECT_EQ(b.number(kFloat, 0x1p24 + 1), b.number(kFloat, 0x1p24));
  EXPECT_EQ(b.number(kHalf, 2049), b.number(kHalf, 2048));
}

TEST_F(Building, WhatChangesNothingAddsNothing) {
  const ValueId value = b.zero(kVec2);
  EXPECT_EQ(b.swizzle(value, {0, 1}), value);
  EXPECT_EQ(b.convert(ScalarKind::Float, value), value);
  EXPECT_EQ(b.spread(value, 2), value);
  EXPECT_TRUE(module[b.block()].instructions.empty());
}

TEST_F(Building, WrongOperandsAreNamed) {
  EXPECT_THAT(test::errorFrom([&] { b.op(Op::Add, {b.zero(kInt), b.zero(kFloat)}); }),
              HasSubstr("Add does not take i32 f32"));
}

TEST_F(Building, AWholeFunctionDumpsAsItWasBuilt) {
  const TypeId light = module.types.addStruct("Light", {{"on", kBool}, {"colour", kVec3}});
  const GlobalId uniform =
      module.addGlobal("light", {.type = light, .space = AddressSpace::Uniform, .binding = {0, 2}});
  const ValueId loop = b.loop();
  const Builder test = b.inside(loop, kTest);
  test.jump(Op::Yield, test.load(test.member(module[uniform].value, 0)));
  const Builder body = b.inside(loop, kBody);
  const ValueId half = body.op(Op::Multiply, {constant(kVec2, {1, 2}), b.number(kFloat, 0.5)});
  body.store(body.variable("x", kVec3), half, {2, 0});
  body.jump(Op::Break);

  validate(module);
  EXPECT_EQ(dump(module), R"(%0.light: ptr<uniform, Light> = Global @binding(0, 2)
fn main():
  Loop
  test:
    %1: ptr<uniform, bool> = Member .0 %0.light
    %2: bool = Load %1
    Yield %2
  body:
    %3: vec2<f32> = Construct 0.5
    %4: vec2<f32> = Multiply vec2<f32>(1.0, 2.0), %3
    %5.x: ptr<function, vec3<f32>> = Variable
    Store .zx %5.x, %4
    Break
fragment main = main
)");
}

TypeId typeOf(Op op, const std::vector<TypeId>& operands) {
  return resultType(Types(), op, operands);
}

TEST(Typing, Signatures) {
  EXPECT_EQ(typeOf(Op::Less, {kVec2, kVec2}), kBvec2);
  EXPECT_EQ(typeOf(Op::Select, {kVec2, kVec2, kBool}), kVec2);
  EXPECT_EQ(typeOf(Op::Refract, {kVec3, kVec3, kFloat}), kVec3);
  EXPECT_EQ(typeOf(Op::Ldexp, {kVec2, kIvec2}), kVec2);
  EXPECT_FALSE(typeOf(Op::Negate, {kUint}));
  EXPECT_FALSE(typeOf(Op::Min, {kVec2, kFloat}));
  EXPECT_FALSE(typeOf(Op::Dot, {kFloat, kFloat}));
  EXPECT_FALSE(typeOf(Op::Cross, {kVec2, kVec2}));
  EXPECT_FALSE(typeOf(Op::ShiftLeft, {kInt, kInt}));
}

TEST(Typing, MatricesAreColumnsByRows) {
  const TypeId tall = matrixType(2, 3);
  EXPECT_EQ(typeOf(Op::MatrixProduct, {tall, kVec2}), kVec3);
  EXPECT_EQ(typeOf(Op::MatrixProduct, {kVec3, tall}), kVec2);
  EXPECT_EQ(typeOf(Op::MatrixProduct, {tall, matrixType(4, 2)}), matrixType(4, 3));
  EXPECT_EQ(typeOf(Op::Transpose, {tall}), matrixType(3, 2));
  EXPECT_FALSE(typeOf(Op::MatrixProduct, {tall, tall}));
  EXPECT_FALSE(typeOf(Op::Multiply, {tall, tall}));
  EXPECT_FALSE(typeOf(Op::Determinant, {tall}));
}

}  // namespace
}  // namespace matiz::ir
