#include "glsl/later_functions.hpp"

#include <algorithm>

namespace matiz::glsl {
namespace {

/// Whether there are `count` arguments, the first `alike` of one type of integers.
bool takesIntegers(const Context& context, const CallSite& call, size_t count, size_t alike) {
  if (call.arguments.size() != count) return false;
  const TypeId type = call.arguments[0].type;
  return context.module[type].isScalarOrVector() && ir::isInteger(context.module[type].scalar) &&
         std::ranges::all_of(call.arguments.first(alike),
                             [&](const Argument& a) { return a.type == type; });
}

void writeResult(Context& context, const Argument& target, ValueId value) {
  markWritten(context, target.source);
  requireType(context, target.source, context.module[value].type, "this argument");
  discardRead(context, target);
  store(context, target.source, value, target.span);
}

template <Op Count>
ValueId expandBitCount(Context& context, const CallSite& call) {
  if (!takesIntegers(context, call, 1, 1)) return {};
  const ir::Builder builder = context.at(call.span);
  return builder.convert(ScalarKind::Int, builder.op(Count, {call.arguments[0].value}));
}

/// `Values` integers, then an offset and a count.
template <Op Field, size_t Values>
ValueId expandBitfield(Context& context, const CallSite& call) {
  if (!takesIntegers(context, call, Values + 2, Values) ||
      call.arguments[Values].type != ir::kInt || call.arguments[Values + 1].type != ir::kInt) {
    return {};
  }
  const ir::Builder builder = context.at(call.span);
  std::vector<ValueId> operands(Values + 2);
  for (size_t i = 0; i < operands.size(); ++i) {
    const ValueId value = call.arguments[i].value;
    operands[i] = i < Values ? value : convert(builder, ScalarKind::Uint, value);
  }
  return builder.op(Field, operands);
}

ValueId expandFrexp(Context& context, const CallSite& call) {
  if (call.arguments.size() != 2) return {};
  const ir::Type& type = context.module[call.arguments[0].type];
  if (!type.isScalarOrVector() || type.scalar != ScalarKind::Float) return {};
  const ir::Builder builder = context.at(call.span);
  const ValueId x = call.arguments[0].value;
  writeResult(context, call.arguments[1], builder.op(Op::FrexpExponent, {x}));
  return builder.op(Op::FrexpFraction, {x});
}

/// A sum that wraps is less than its first term, and a difference that wraps is greater.
template <Op Arithmetic, Op Wrapped>
ValueId expandCarry(Context& context, const CallSite& call) {
  if (!takesIntegers(context, call, 3, 2) ||
      context.module[call.arguments[0].type].scalar != ScalarKind::Uint) {
    return {};
  }
  const ir::Builder builder = context.at(call.span);
  const ValueId x = call.arguments[0].value;
  const ValueId result = builder.op(Arithmetic, {x, call.arguments[1].value});
  writeResult(context, call.arguments[2],
              builder.convert(ScalarKind::Uint, builder.op(Wrapped, {result, x})));
  return result;
}

/// The upper word of the product of uints, by long multiplication of their halves.
ValueId upperProduct(const ir::Builder& builder, ValueId x, ValueId y) {
  const auto high = [&](ValueId v) {
    return builder.op(Op::ShiftRight, {v, builder.number(ir::kUint, 16)});
  };
  const auto low = [&](ValueId v) {
    return builder.op(Op::And, {v, builder.number(ir::kUint, 0xFFFF)});
  };
  const auto multiplyAdd = [&](ValueId a, ValueId b, ValueId c) {
    return builder.op(Op::Add, {builder.op(Op::Multiply, {a, b}), c});
  };
  const ValueId xHigh = high(x);
  const ValueId xLow = low(x);
  const ValueId yHigh = high(y);
  const ValueId yLow = low(y);
  const ValueId first = multiplyAdd(xHigh, yLow, high(builder.op(Op::Multiply, {xLow, yLow})));
  const ValueId second = multiplyAdd(xLow, yHigh, low(first));
  return multiplyAdd(xHigh, yHigh, builder.op(Op::Add, {high(first), high(second)}));
}

/// The functions return nothing, so this gives their last store.
template <ScalarKind Kind>
ValueId expandMulExtended(Context& context, const CallSite& call) {
  if (!takesIntegers(context, call, 4, 2) || context.module[call.arguments[0].type].scalar != Kind)
    return {};
  const ir::Builder builder = context.at(call.span);
  const ValueId x = call.arguments[0].value;
  const ValueId y = call.arguments[1].value;
  const ValueId xBits = builder.convert(ScalarKind::Uint, x);
  ValueId upper =
      builder.convert(Kind, upperProduct(builder, xBits, builder.convert(ScalarKind::Uint, y)));
  if (Kind == ScalarKind::Int) {
    // As a uint a negative factor is 2^32 too great, which adds the other to the upper word.
    for (const auto& [factor, other] : {std::pair(x, y), std::pair(y, x)}) {
      const ValueId sign = builder.op(Op::ShiftRight, {factor, builder.number(ir::kUint, 31)});
      upper = builder.op(Op::Subtract, {upper, builder.op(Op::And, {sign, other})});
    }
  }
  const ValueId lower = builder.op(Op::Multiply, {x, y});
  writeResult(context, call.arguments[2], upper);
  writeResult(context, call.arguments[3], lower);
  return context.module[context.block].instructions.back();
}

constexpr LaterFunction kLaterFunctions[] = {
    {"bitCount", expandBitCount<Op::CountOneBits>},
    {"findLSB", expandBitCount<Op::FirstTrailingBit>},
    {"findMSB", expandBitCount<Op::FirstLeadingBit>},
    {"bitfieldExtract", expandBitfield<Op::ExtractBits, 1>},
    {"bitfieldInsert", expandBitfield<Op::InsertBits, 2>},
    {"frexp", expandFrexp},
    {"uaddCarry", expandCarry<Op::Add, Op::Less>},
    {"usubBorrow", expandCarry<Op::Subtract, Op::Greater>},
    {"umulExtended", expandMulExtended<ScalarKind::Uint>},
    {"imulExtended", expandMulExtended<ScalarKind::Int>},
};

}  // namespace

std::span<const LaterFunction> laterFunctions() {
  return kLaterFunctions;
}

}  // namespace matiz::glsl
