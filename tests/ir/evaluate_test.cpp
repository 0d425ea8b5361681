#include "ir/evaluate.hpp"

#include <cmath>
#include <numbers>
#include <set>

#include "support/module_test.hpp"

namespace matiz::ir {
namespace {

using testing::ElementsAre;
using Numbers = std::vector<double>;

constexpr double kPi = std::numbers::pi;
constexpr double kE = std::numbers::e;
constexpr double kLn2 = std::numbers::ln2;

struct Operand {
  TypeId type;
  Numbers values;
};

Operand of(ScalarKind kind, Numbers values) {
  const TypeId type = vectorType(kind, static_cast<uint32_t>(values.size()));
  return {type, std::move(values)};
}
Operand f(Numbers values) {
  return of(ScalarKind::Float, std::move(values));
}
Operand i(Numbers values) {
  return of(ScalarKind::Int, std::move(values));
}
Operand u(Numbers values) {
  return of(ScalarKind::Uint, std::move(values));
}
Operand h(Numbers values) {
  return of(ScalarKind::Half, std::move(values));
}
Operand bools(Numbers values) {
  return of(ScalarKind::Bool, std::move(values));
}
Operand abstractInt(double value) {
  return {kAbstractInt, {value}};
}
Operand matrix(uint32_t columns, uint32_t rows, Numbers values) {
  return {matrixType(columns, rows), std::move(values)};
}

struct Case {
  Op op;
  std::vector<Operand> operands;
  Numbers expected;
};

const Case kOperators[] = {
    {Op::Negate, {f({1, -2})}, {-1, 2}},
    {Op::Negate, {i({INT32_MIN, 3})}, {INT32_MIN, -3}},
    {Op::Not, {bools({0, 1})}, {1, 0}},
    {Op::Complement, {u({1})}, {0xFFFFFFFE}},
    {Op::Add, {i({INT32_MAX}), i({1})}, {INT32_MIN}},
    {Op::Add, {matrix(2, 2, {1, 2, 3, 4}), matrix(2, 2, {4, 4, 4, 4})}, {5, 6, 7, 8}},
    {Op::Subtract, {u({0}), u({1})}, {0xFFFFFFFF}},
    {Op::Subtract, {f({1}), f({4})}, {-3}},
    {Op::Multiply, {u({0xFFFFFFFF}), u({0xFFFFFFFF})}, {1}},
    {Op::Multiply, {f({2, 3}), f({4})}, {8, 12}},
    {Op::Divide, {i({-7}), i({2})}, {-3}},
    {Op::Divide, {f({1}), f({4})}, {0.25}},
    {Op::Remainder, {i({-1}), i({768})}, {-1}},
    {Op::Remainder, {f({-1.5}), f({2})}, {-1.5}},
    {Op::And, {bools({1, 1}), bools({0, 1})}, {0, 1}},
    {Op::Or, {u({12}), u({10})}, {14}},
    {Op::Xor, {i({-1}), i({5})}, {-6}},
    {Op::ShiftLeft, {i({-3}), u({4})}, {-48}},
    {Op::ShiftLeft, {abstractInt(1), u({40})}, {0x1p40}},
    {Op::ShiftRight, {i({-8}), u({1})}, {-4}},
    {Op::ShiftRight, {u({0x80000000}), u({31})}, {1}},
    {Op::Equal, {f({0, NAN}), f({-0.0, NAN})}, {1, 0}},
    {Op::NotEqual, {f({1, NAN}), f({1, NAN})}, {0, 1}},
    {Op::Less, {u({1, 0xFFFFFFFF}), u({2, 2})}, {1, 0}},
    {Op::LessEqual, {i({-1, 2, 3}), i({2})}, {1, 1, 0}},
    {Op::Greater, {f({1, 2, 3}), f({2})}, {0, 0, 1}},
    {Op::GreaterEqual, {f({1, 2, 3}), f({2})}, {0, 1, 1}},
    {Op::Select, {f({1, 2}), f({3, 4}), bools({1, 0})}, {3, 2}},
    {Op::Select, {f({1, 2}), f({3, 4}), bools({1})}, {3, 4}},
    {Op::Any, {bools({0, 0, 1})}, {1}},
    {Op::All, {bools({1, 1, 0})}, {0}},
};

const Case kFunctions[] = {
    {Op::Radians, {f({180})}, {kPi}},
    {Op::Degrees, {f({kPi / 2})}, {90}},
    {Op::Sin, {f({kPi / 6})}, {0.5}},
    {Op::Cos, {f({kPi / 3})}, {0.5}},
    {Op::Tan, {f({kPi / 4})}, {1}},
    {Op::Asin, {f({0.5})}, {kPi / 6}},
    {Op::Acos, {f({0.5})}, {kPi / 3}},
    {Op::Atan, {f({1})}, {kPi / 4}},
    {Op::Atan2, {f({1}), f({-1})}, {3 * kPi / 4}},
    {Op::Sinh, {f({kLn2})}, {0.75}},
    {Op::Cosh, {f({kLn2})}, {1.25}},
    {Op::Tanh, {f({kLn2})}, {0.6}},
    {Op::Asinh, {f({0.75})}, {kLn2}},
    {Op::Acosh, {f({1.25})}, {kLn2}},
    {Op::Atanh, {f({0.6})}, {kLn2}},
    {Op::Pow, {f({4, 0}), f({1.5, 2.6})}, {8, 0}},
    {Op::Exp, {f({1})}, {kE}},
    {Op::Log, {f({2})}, {kLn2}},
    {Op::Exp2, {f({-2})}, {0.25}},
    {Op::Log2, {f({8})}, {3}},
    {Op::Sqrt, {f({9})}, {3}},
    {Op::InverseSqrt, {f({16})}, {0.25}},
    {Op::Abs, {i({-3, INT32_MIN})}, {3, INT32_MIN}},
    {Op::Abs, {f({-3})}, {3}},
    {Op::Sign, {f({-3, 0, 0.1})}, {-1, 0, 1}},
    {Op::Sign, {i({-3, 0, 9})}, {-1, 0, 1}},
    {Op::Floor, {f({-1.5})}, {-2}},
    {Op::Ceil, {f({1.25})}, {2}},
    {Op::Trunc, {f({-1.75, 1.75})}, {-1, 1}},
    {Op::RoundEven, {f({0.5, 1.5, -2.5})}, {0, 2, -2}},
    {Op::Round, {f({1.25, 1.75})}, {1, 2}},
    {Op::Fract, {f({-1.25})}, {0.75}},
    {Op::Mod, {f({-1.5}), f({2})}, {0.5}},
    {Op::Min, {i({-1, 5}), i({2})}, {-1, 2}},
    {Op::Min, {f({-1, 5}), f({2})}, {-1, 2}},
    {Op::Max, {u({0xFFFFFFFF, 1}), u({2})}, {0xFFFFFFFF, 2}},
    {Op::Max, {f({-1, 5}), f({2})}, {2, 5}},
    {Op::Clamp, {f({-1, 2, 9}), f({0}), f({3})}, {0, 2, 3}},
    {Op::Clamp, {i({-1, 2, 9}), i({0}), i({3})}, {0, 2, 3}},
    {Op::Saturate, {f({-1, 0.5, 2})}, {0, 0.5, 1}},
    {Op::Mix, {f({2}), f({10}), f({0.25})}, {4}},
    {Op::Step, {f({2}), f({1, 2, 3})}, {0, 1, 1}},
    {Op::Smoothstep, {f({0.25}), f({0}), f({0.0625})}, {0.84375}},
    {Op::Fma, {f({2}), f({3}), f({4})}, {10}},
    {Op::IsNan, {f({NAN, INFINITY})}, {1, 0}},
    {Op::IsInf, {f({NAN, -INFINITY})}, {0, 1}},
    {Op::Ldexp, {f({3}), i({-2})}, {0.75}},
    {Op::FrexpFraction, {f({-12})}, {-0.75}},
    {Op::FrexpExponent, {f({-12, 0.25})}, {4, -1}},
    {Op::QuantizeToHalf, {f({2049, 2051})}, {2048, 2052}},
};

const Case kGeometry[] = {
    {Op::Length, {f({3, 4})}, {5}},
    {Op::Length, {f({-0x1p100})}, {0x1p100}},
    {Op::Distance, {f({1, 1}), f({6, 13})}, {13}},
    {Op::Dot, {f({1, 2, 3}), f({4, 5, 6})}, {32}},
    {Op::Dot, {i({1, -2}), i({3, 4})}, {-5}},
    {Op::Cross, {f({1, 2, 3}), f({4, 5, 6})}, {-3, 6, -3}},
    {Op::Normalize, {f({3, -4})}, {0.6, -0.8}},
    {Op::FaceForward, {f({1, 2}), f({0, 1}), f({0, 1})}, {-1, -2}},
    {Op::FaceForward, {f({1, 2}), f({0, -1}), f({0, 1})}, {1, 2}},
    {Op::Reflect, {f({1, -2}), f({0, 1})}, {1, 2}},
    // Snell: a sine of 0.8 becomes one of 0.6, and at a ratio of 2 none gets through.
    {Op::Refract, {f({0.8, -0.6}), f({0, 1}), f({0.75})}, {0.6, -0.8}},
    {Op::Refract, {f({0.8, -0.6}), f({0, 1}), f({2})}, {0, 0}},
    {Op::MatrixProduct, {matrix(2, 3, {1, 2, 3, 4, 5, 6}), f({1, 10})}, {41, 52, 63}},
    {Op::MatrixProduct, {f({1, 10, 100}), matrix(2, 3, {1, 2, 3, 4, 5, 6})}, {321, 654}},
    {Op::MatrixProduct, {f({2}), matrix(2, 2, {1, 2, 3, 4})}, {2, 4, 6, 8}},
    {Op::MatrixProduct,
     {matrix(2, 3, {1, 2, 3, 4, 5, 6}), matrix(2, 2, {1, 10, 0, 2})},
     {41, 52, 63, 8, 10, 12}},
    {Op::Transpose, {matrix(2, 3, {1, 2, 3, 4, 5, 6})}, {1, 4, 2, 5, 3, 6}},
    {Op::Determinant, {matrix(4, 4, {0, 2, 0, 0, 3, 0, 0, 0, 7, 7, 4, 0, 9, 9, 9, 5})}, {-120}},
    {Op::Inverse, {matrix(2, 2, {1, 2, 3, 4})}, {-2, 1, 1.5, -0.5}},
    {Op::Inverse, {matrix(3, 3, {2, 0, 0, 0, 4, 0, 6, 8, 1})}, {0.5, 0, 0, 0, 0.25, 0, -3, -2, 1}},
};

const Case kBits[] = {
    {Op::CountOneBits, {i({-1, 5})}, {32, 2}},
    {Op::CountLeadingZeros, {i({0, 1, -1})}, {32, 31, 0}},
    {Op::CountTrailingZeros, {u({0, 8})}, {32, 3}},
    {Op::FirstLeadingBit, {i({0, -1, 8, -8})}, {-1, -1, 3, 2}},
    {Op::FirstLeadingBit, {u({0, 0xFFFFFFFF})}, {0xFFFFFFFF, 31}},
    {Op::FirstTrailingBit, {u({0, 12})}, {0xFFFFFFFF, 2}},
    {Op::ReverseBits, {u({6})}, {0x60000000}},
    {Op::ExtractBits, {u({0xABCD}), u({4}), u({8})}, {0xBC}},
    {Op::ExtractBits, {i({0xABCD, 0x170}), u({4}), u({8})}, {0xBC - 256, 0x17}},
    {Op::ExtractBits, {i({-5}), u({0}), u({32})}, {-5}},
    {Op::InsertBits, {u({0xABCD}), u({0x123}), u({4}), u({8})}, {0xA23D}},
    {Op::PackSnorm2x16, {f({-2, 0.5})}, {0x40008001}},
    {Op::PackUnorm2x16, {f({2, 0.5})}, {0x8000FFFF}},
    {Op::PackHalf2x16, {f({1, -2})}, {0xC0003C00}},
    {Op::PackSnorm4x8, {f({1, -1, 0, 0.5})}, {0x4000817F}},
    {Op::PackUnorm4x8, {f({1, -1, 0.2, 0.5})}, {0x803300FF}},
    {Op::UnpackSnorm2x16, {u({0x80007FFF})}, {1, -1}},
    {Op::UnpackUnorm2x16, {u({0x3333FFFF})}, {1, 0.2}},
    {Op::UnpackHalf2x16, {u({0xC0003C00})}, {1, -2}},
    {Op::UnpackSnorm4x8, {u({0xFF80817F})}, {1, -1, -1, -1.0 / 127}},
    {Op::UnpackUnorm4x8, {u({0x663300FF})}, {1, 0, 0.2, 0.4}},
};

/// WGSL refuses these as constant expressions, but defines what they give at run time.
const Case kFaults[] = {
    {Op::Divide, {i({7}), i({0})}, {7}},
    {Op::Divide, {i({INT32_MIN}), i({-1})}, {INT32_MIN}},
    {Op::Divide, {abstractInt(-0x1p63), abstractInt(-1)}, {-0x1p63}},
    {Op::Remainder, {u({7}), u({0})}, {0}},
    {Op::Add, {abstractInt(0x1p62), abstractInt(0x1p62)}, {-0x1p63}},
    {Op::ShiftLeft, {i({1}), u({33})}, {2}},
    {Op::ShiftLeft, {i({1}), u({31})}, {INT32_MIN}},
    {Op::ShiftRight, {u({8}), u({34})}, {2}},
    {Op::ExtractBits, {u({0xF0000000}), u({28}), u({8})}, {15}},
    {Op::Clamp, {f({2}), f({3}), f({1})}, {1}},
    {Op::Divide, {f({1}), f({0})}, {INFINITY}},
    {Op::Multiply, {f({1e30}), f({1e30})}, {INFINITY}},
    {Op::Add, {h({65504}), h({16})}, {INFINITY}},
    {Op::Log, {f({0})}, {-INFINITY}},
    {Op::Sqrt, {f({-1})}, {NAN}},
    {Op::Pow, {f({-2}), f({2})}, {4}},
    {Op::Smoothstep, {f({1}), f({1}), f({2})}, {1}},
    {Op::Normalize, {f({0, 0})}, {NAN, NAN}},
    {Op::PackHalf2x16, {f({1e6, 0})}, {0x7C00}},
};

class Evaluate : public ModuleTest {
 protected:
  ValueId value(const Operand& operand) { return constant(operand.type, operand.values); }

  Numbers numbers(ValueId id) {
    const Evaluation* evaluation = folder.fold(id);
    if (evaluation == nullptr) return {};
    Numbers result;
    for (const Scalar scalar : evaluation->value.scalars) {
      const bool isReal = isFloat(module.typeOf(id).scalar);
      result.push_back(isReal ? scalar.asFloat() : static_cast<double>(scalar.asInt()));
    }
    return result;
  }

  void expectCase(const Case& row, bool isFault) {
    SCOPED_TRACE(info(row.op).name);
    std::vector<ValueId> operands;
    operands.reserve(row.operands.size());
    for (const Operand& operand : row.operands) operands.push_back(value(operand));
    const ValueId result = b.op(row.op, operands);
    const double tolerance = isFloat(module.typeOf(result).scalar) ? 1e-6 : 0;
    ASSERT_THAT(numbers(result),
                testing::Pointwise(testing::NanSensitiveDoubleNear(tolerance), row.expected));
    EXPECT_EQ(folder.fold(result)->isFault, isFault);
  }

  Numbers converted(ScalarKind kind, const Operand& from) {
    return numbers(b.convert(kind, value(from)));
  }

  Folder folder{module};
};

TEST_F(Evaluate, EveryRowOfTheTableHasAWorkedValue) {
  // The tests below have these, which the builder makes with calls of their own.
  std::set<Op> covered{Op::Let,     Op::Member,  Op::Index,  Op::Construct,
                       Op::Swizzle, Op::Convert, Op::Bitcast};
  for (const auto cases :
       std::initializer_list<std::span<const Case>>{kOperators, kFunctions, kGeometry, kBits}) {
    for (const Case& row : cases) {
      expectCase(row, false);
      covered.insert(row.op);
    }
  }
  for (const OpInfo& row : allOps()) {
    EXPECT_EQ(canEvaluate(row.op), covered.contains(row.op)) << row.name;
  }
}

TEST_F(Evaluate, FaultsKeepTheirRunTimeValue) {
  for (const Case& row : kFaults) expectCase(row, true);
}

TEST_F(Evaluate, EachKindHasItsOwnPrecision) {
  const auto plusOne = [&](TypeId type, double x) {
    return numbers(b.op(Op::Add, {constant(type, {x}), constant(type, {1})}));
  };
  EXPECT_THAT(plusOne(kHalf, 2048), ElementsAre(2048));
  EXPECT_THAT(plusOne(kFloat, 2048), ElementsAre(2049));
  EXPECT_THAT(plusOne(kFloat, 0x1p24), ElementsAre(0x1p24));
  EXPECT_THAT(plusOne(kAbstractFloat, 0x1p24), ElementsAre(0x1p24 + 1));
  EXPECT_THAT(plusOne(kAbstractInt, 0x1p32), ElementsAre(0x1p32 + 1));
}

TEST_F(Evaluate, FloatsSaturateOnTheWayToIntegers) {
  EXPECT_THAT(converted(ScalarKind::Int, f({-3.9, 1e20, -1e20, NAN})),
              ElementsAre(-3, 2147483520, INT32_MIN, 0));
  EXPECT_THAT(converted(ScalarKind::Uint, f({-1, 1e20})), ElementsAre(0, 4294967040));
  EXPECT_THAT(converted(ScalarKind::Int, {kAbstractFloat, {1e20}}), ElementsAre(INT32_MAX));
}

TEST_F(Evaluate, OtherConversions) {
  EXPECT_THAT(converted(ScalarKind::Uint, i({-1})), ElementsAre(0xFFFFFFFF));
  EXPECT_THAT(converted(ScalarKind::Bool, f({-0.0, 0.1})), ElementsAre(0, 1));
  EXPECT_THAT(converted(ScalarKind::Float, bools({0, 1})), ElementsAre(0, 1));
  EXPECT_THAT(converted(ScalarKind::Float, u({0xFFFFFFFF})), ElementsAre(0x1p32));
  EXPECT_THAT(converted(ScalarKind::Half, matrix(2, 2, {2049, 2051, 0x1p-25, 0x1.8p-25})),
              ElementsAre(2048, 2052, 0, 0x1p-24));
  EXPECT_TRUE(folder.fold(b.convert(ScalarKind::Uint, value(abstractInt(-1))))->isFault);
  EXPECT_FALSE(folder.fold(b.convert(ScalarKind::Uint, value(i({-1}))))->isFault);
}

TEST_F(Evaluate, Bitcasts) {
  EXPECT_THAT(numbers(b.bitcast(kUint, value(f({1})))), ElementsAre(0x3F800000));
  EXPECT_THAT(numbers(b.bitcast(kFloat, value(i({-0x40000000})))), ElementsAre(-2));
  EXPECT_THAT(numbers(b.bitcast(kUint, value(h({1, -2})))), ElementsAre(0xC0003C00));
  EXPECT_THAT(numbers(b.bitcast(vectorType(ScalarKind::Half, 4), value(u({0xC0003C00, 0x3800})))),
              ElementsAre(1, -2, 0.5, 0));
}

TEST_F(Evaluate, Shapes) {
  const ValueId vector = b.construct(kVec4, {value(f({1, 2})), value(f({3})), value(f({4}))});
  EXPECT_THAT(numbers(b.swizzle(b.let("v", vector), {3, 0, 0})), ElementsAre(4, 1, 1));
  EXPECT_THAT(numbers(b.spread(value(i({7})), 3)), ElementsAre(7, 7, 7));

  const TypeId pairs = module.types.array(kVec2, 2);
  const TypeId record = module.types.addStruct("Record", {{"flag", kBool}, {"pairs", pairs}});
  const ValueId array = b.construct(pairs, {value(f({5, 6})), value(f({7, 8}))});
  const ValueId member = b.member(b.construct(record, {b.boolean(true), array}), 1);
  EXPECT_THAT(numbers(b.index(member, value(i({0})))), ElementsAre(5, 6));

  const ValueId beyond = b.index(member, value(u({2})));
  ASSERT_THAT(numbers(beyond), ElementsAre(7, 8));
  EXPECT_TRUE(folder.fold(beyond)->isFault);
}

TEST_F(Evaluate, OnlyTheArmThatIsTakenCounts) {
  const auto choice = [&](ValueId condition, bool stores) {
    const ValueId other = unknown(kInt);
    const ValueId variable = b.variable("x", kInt);
    const ValueId branch = b.branch(condition, kInt);
    const Builder then = b.inside(branch, kThen);
    if (stores) then.store(variable, other);
    then.jump(Op::Yield, then.op(Op::Negate, {value(i({3}))}));
    b.inside(branch, kElse).jump(Op::Yield, other);
    return branch;
  };
  EXPECT_THAT(numbers(choice(b.op(Op::Not, {b.boolean(false)}), false)), ElementsAre(-3));
  EXPECT_EQ(folder.fold(choice(b.boolean(true), true)), nullptr);
  EXPECT_EQ(folder.fold(choice(b.boolean(false), false)), nullptr);
  EXPECT_EQ(folder.fold(choice(unknown(kBool), false)), nullptr);
}

TEST_F(Evaluate, LongChainsNeedNoStack) {
  constexpr int kLength = 100'000;
  const ValueId one = value(i({1}));
  ValueId sum = one;
  for (int n = 1; n < kLength; ++n) sum = b.op(Op::Add, {sum, one});
  EXPECT_EQ(folder.fold(b.op(Op::Add, {sum, unknown(kInt)})), nullptr);
  EXPECT_THAT(numbers(sum), ElementsAre(kLength));
}

}  // namespace
}  // namespace matiz::ir
