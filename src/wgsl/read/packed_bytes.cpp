#include "wgsl/read/packed_bytes.hpp"

#include "wgsl/read/overloads.hpp"

namespace matiz::wgsl::reading {
namespace {

constexpr TypeId kSignedBytes = ir::vectorType(ScalarKind::Int, 4);
constexpr TypeId kUnsignedBytes = ir::vectorType(ScalarKind::Uint, 4);

bool hasSignedBytes(const Call& call) {
  return call.name().find('I') != std::string_view::npos;
}

/// The vector whose component i is `first + i * step`.
Operand ramp(Context& context, int64_t first, int64_t step, Range range) {
  ir::Constant constant{kUnsignedBytes};
  for (int64_t i = 0; i < 4; ++i) constant.scalars.push_back(ir::Scalar::ofInt(first + (i * step)));
  return constantOperand(context, std::move(constant), range);
}

Operand bytesOfWord(Context& context, const Call& call, const Operand& argument) {
  const Range range = call.range;
  const auto apply = [&](Op op, const Operand& left, int64_t first, int64_t step) {
    return applyOperator(context, op, left, ramp(context, first, step, range), range);
  };
  const Operand word = spread(context, convert(context, argument, ir::kUint, "this argument"), 4);
  const Operand bytes = apply(Op::And, apply(Op::ShiftRight, word, 0, 8), 0xFF, 0);
  if (!hasSignedBytes(call)) return bytes;
  const Operand high = apply(Op::ShiftLeft, bytes, 24, 0);
  return apply(Op::ShiftRight, compute(context, Op::Bitcast, kSignedBytes, {&high, 1}, range), 24,
               0);
}

}  // namespace

Operand packBytes(Context& context, const Call& call, Op op) {
  requireArguments(context, call, 1);
  const Range range = call.range;
  const bool isSigned = hasSignedBytes(call);
  const TypeId type = isSigned ? kSignedBytes : kUnsignedBytes;
  Operand bytes = convert(context, call.arguments[0], type, "this argument");
  if (op == Op::Clamp) {
    const std::array operands{bytes, numberOperand(context, type, isSigned ? -128 : 0, range),
                              numberOperand(context, type, isSigned ? 127 : 255, range)};
    bytes = compute(context, op, type, operands, range);
  }
  if (isSigned) bytes = compute(context, Op::Bitcast, kUnsignedBytes, {&bytes, 1}, range);
  bytes = applyOperator(context, Op::And, bytes, ramp(context, 0xFF, 0, range), range);
  bytes = applyOperator(context, Op::ShiftLeft, bytes, ramp(context, 0, 8, range), range);
  // The four have no bit in common, so their sum is the word.
  return compute(context, Op::Dot, ir::kUint, std::array{bytes, ramp(context, 1, 0, range)}, range);
}

Operand unpackBytes(Context& context, const Call& call, Op /*op*/) {
  requireArguments(context, call, 1);
  return bytesOfWord(context, call, call.arguments[0]);
}

Operand dotBytes(Context& context, const Call& call, Op op) {
  requireArguments(context, call, 2);
  const std::array bytes{bytesOfWord(context, call, call.arguments[0]),
                         bytesOfWord(context, call, call.arguments[1])};
  return applyRow(context, op, bytes, call.range, call.name());
}

}  // namespace matiz::wgsl::reading
