// The driver runs each helper and guard, and the IR's evaluator says what it must give.

#include "ir/builder.hpp"
#include "ir/evaluate.hpp"
#include "judge.hpp"
#include "support/gles_reference.hpp"

namespace matiz::glsl {
namespace {

using namespace ir;

class GlslValues : public testing::Test {
 protected:
  GlslValues() {
    module_.entryPoints.push_back({.name = "main", .function = main_, .outputs = {output_}});
  }

  ValueId vector(ScalarKind kind, std::initializer_list<double> values) {
    Constant made{vectorType(kind, static_cast<uint32_t>(values.size())), {}};
    for (const double value : values) {
      made.scalars.push_back(module_.asConstant(b_.number(scalarType(kind), value))->scalars[0]);
    }
    return module_.constant(made);
  }
  ValueId ints(std::initializer_list<double> values) { return vector(ScalarKind::Int, values); }
  ValueId uints(std::initializer_list<double> values) { return vector(ScalarKind::Uint, values); }
  ValueId floats(std::initializer_list<double> values) { return vector(ScalarKind::Float, values); }
  ValueId bools(std::initializer_list<double> values) { return vector(ScalarKind::Bool, values); }

  /// The same value, which no compiler can know: it is chosen by a uniform that stays zero.
  ValueId hidden(ValueId value) {
    const ValueId isSet = b_.op(Op::NotEqual, {b_.load(zero_), b_.zero(kFloat)});
    return b_.op(Op::Select, {value, b_.zero(module_[value].type), isSet});
  }

  /// With no `expected`, the evaluator's result is.
  void check(Op op, std::vector<ValueId> operands, ValueId expected = {}) {
    if (!expected) expected = module_.constant(Folder(module_).fold(b_.op(op, operands))->value);
    for (ValueId& operand : operands) operand = hidden(operand);
    compare(info(op).name, b_.op(op, operands), expected);
  }

  /// Draws one pixel, which is white where the two are equal, and starts the shader afresh.
  void compare(std::string_view name, ValueId actual, ValueId expected) {
    ValueId holds = b_.op(Op::Equal, {actual, expected});
    if (isFloat(module_.typeOf(actual).scalar)) {
      const ValueId error = b_.op(Op::Abs, {b_.op(Op::Subtract, {actual, expected})});
      holds = b_.op(Op::Less, {error, b_.number(kFloat, 1e-5)});
    }
    b_.store(output_, b_.spread(b_.convert(ScalarKind::Float, b_.op(Op::All, {holds})), 4));
    const std::string text = write(module_).fragment;
    EXPECT_EQ(test::renderOnGles({text, {1, 1}}).at(0, 0)[0], 1) << name << " in\n" << text;
    module_[b_.block()].instructions.clear();
  }

  Module module_;
  FunctionId main_ = module_.addFunction("main");
  GlobalId output_ = module_.addGlobal("colour", {.type = kVec4, .space = AddressSpace::Output});
  GlobalId zero_ = module_.addGlobal("zero", {.type = kFloat, .space = AddressSpace::Uniform});
  Builder b_{module_, module_[main_].body};
};

TEST_F(GlslValues, IntegerEdgeCasesAreWgsls) {
  check(Op::Remainder, {ints({-1, 7, INT32_MIN, 7}), ints({768, 0, -1, -4})}, ints({-1, 0, 0, 3}));
  check(Op::Divide, {ints({7, -7, INT32_MIN}), ints({0, 2, -1})}, ints({7, -3, INT32_MIN}));
  check(Op::Divide, {uints({7, 7}), uints({0, 2})}, uints({7, 3}));
  check(Op::Remainder, {uints({7, 7}), uints({0, 2})}, uints({0, 1}));
  check(Op::ShiftLeft, {ints({1}), uints({33})}, ints({2}));
  check(Op::ShiftRight, {ints({-8, 8}), uints({34, 1})}, ints({-2, 4}));
  check(Op::Clamp, {ints({5}), ints({3}), ints({1})}, ints({1}));
  check(Op::Dot, {ints({1, 2, 3}), ints({4, -5, 6})}, ints({12}));
  compare("int", b_.convert(ScalarKind::Int, hidden(floats({1e20, -1e20, -1.5}))),
          ints({2147483520, INT32_MIN, -1}));
  compare("uint", b_.convert(ScalarKind::Uint, hidden(floats({1e20, -3}))), uints({4294967040, 0}));
  compare("past the end", b_.index(ints({4, 5, 6}), hidden(uints({9}))), ints({6}));
  compare("before the start", b_.index(ints({4, 5, 6}), hidden(ints({-1}))), ints({4}));
}

TEST_F(GlslValues, LookAlikesKeepTheirMeaning) {
  check(Op::Mod, {floats({-1.5}), floats({2})}, floats({0.5}));
  check(Op::Remainder, {floats({-1.5}), floats({2})}, floats({-1.5}));
  check(Op::Smoothstep, {floats({0.25}), floats({0}), floats({0.0625})}, floats({0.84375}));
  check(Op::Atan2, {floats({1}), floats({-1})}, floats({2.3561945}));
  check(Op::Step, {floats({1}), floats({0, 2})}, floats({0, 1}));
  check(Op::Select, {floats({1, 2}), floats({3, 4}), bools({1, 0})}, floats({3, 2}));
  check(Op::Select, {ints({1, 2}), ints({3, 4}), bools({1, 0})}, ints({3, 2}));
  check(Op::Select, {bools({0, 0}), bools({1, 1}), bools({1, 0})}, bools({1, 0}));
  check(Op::And, {bools({1, 1, 0}), bools({1, 0, 0})}, bools({1, 0, 0}));
  check(Op::Or, {bools({1, 1, 0}), bools({1, 0, 0})}, bools({1, 1, 0}));
}

TEST_F(GlslValues, BitFunctionsMatchTheEvaluator) {
  for (const ValueId x : {ints({0, -1, INT32_MIN, 0x12340}), uints({0, 1, UINT32_MAX, 0x80F00})}) {
    for (const Op op : {Op::CountOneBits, Op::CountLeadingZeros, Op::CountTrailingZeros,
                        Op::FirstLeadingBit, Op::FirstTrailingBit, Op::ReverseBits}) {
      check(op, {x});
    }
    const ValueId flipped =
        module_.constant(Folder(module_).fold(b_.op(Op::Complement, {x}))->value);
    for (const auto& [offset, count] :
         {std::pair(0., 32.), {6., 8.}, {28., 9.}, {40., 1.}, {3., 0.}}) {
      check(Op::ExtractBits, {x, uints({offset}), uints({count})});
      check(Op::InsertBits, {x, flipped, uints({offset}), uints({count})});
    }
  }
}

TEST_F(GlslValues, FloatFunctionsMatchTheEvaluator) {
  for (const Op op : {Op::PackSnorm4x8, Op::PackUnorm4x8, Op::FrexpFraction, Op::FrexpExponent,
                      Op::QuantizeToHalf, Op::Saturate}) {
    check(op, {floats({-0.3, 0, 0.71, 12})});
  }
  check(Op::UnpackSnorm4x8, {uints({0x807F01FE})});
  check(Op::UnpackUnorm4x8, {uints({0x807F01FE})});
  check(Op::Ldexp, {floats({1.5, 0x1p-126, 0x1p120}), ints({-2, 130, -119})});
  check(Op::Fma, {floats({2}), floats({3}), floats({4})});
  const ValueId halves = vector(ScalarKind::Half, {1, -2, 0.5, 0});
  const ValueId bits = uints({0xC0003C00, 0x3800});
  compare("from halves", b_.bitcast(module_[bits].type, hidden(halves)), bits);
  compare("to halves",
          b_.convert(ScalarKind::Float, b_.bitcast(module_[halves].type, hidden(bits))),
          floats({1, -2, 0.5, 0}));
}

}  // namespace
}  // namespace matiz::glsl
