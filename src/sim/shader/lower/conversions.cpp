// Operations that give scalars another kind, or pack them into a word.

#include "sim/shader/lower/lowering.hpp"

namespace matiz::sim {
namespace {

using ir::Encoding;
using ir::Op;
using ir::ScalarKind;

Register convertScalar(Emitter& emit, Register value, ScalarKind from, ScalarKind to) {
  using enum Opcode;
  if (from == to) return value;
  if (from == ScalarKind::Bool) {
    return emit(And, value, isFloat(to) ? emit.number(1) : emit.word(1));
  }
  if (to == ScalarKind::Bool) {
    return isFloat(from) ? emit(NotEqual, value, emit.word(0))
                         : emit(UintLess, emit.word(0), value);
  }
  if (isFloat(from) == isFloat(to)) return value;
  if (isFloat(from)) return emit(to == ScalarKind::Int ? FloatToInt : FloatToUint, value);
  return emit(from == ScalarKind::Int ? IntToFloat : UintToFloat, value);
}

/// Component 0 has the lowest bits of a word.
struct Fields {
  Encoding encoding;
  uint32_t bits;

  uint32_t mask() const { return (1U << bits) - 1; }
  float one() const {
    return static_cast<float>(encoding == Encoding::Snorm ? mask() / 2 : mask());
  }
};
constexpr Fields kHalves{Encoding::Float, 16};

Register encodeField(Emitter& emit, Fields fields, Register value) {
  using enum Opcode;
  if (fields.encoding == Encoding::Float) return emit(FloatToHalfBits, value);
  const Register lowest = emit.number(fields.encoding == Encoding::Snorm ? -1 : 0);
  const Register scaled = emit(MultiplyAdd, emit(Clamp, value, lowest, emit.number(1)),
                               emit.number(fields.one()), emit.number(0.5));
  return emit(And, emit(FloatToInt, emit(Floor, scaled)), emit.word(fields.mask()));
}

Scalars pack(Emitter& emit, Fields fields, const Scalars& values) {
  Scalars words;
  for (uint32_t i = 0; i < values.size(); ++i) {
    const Register field = encodeField(emit, fields, values[i]);
    if (const uint32_t shift = i * fields.bits % 32; shift == 0) {
      words.push_back(field);
    } else {
      words.back() =
          emit(Opcode::Or, words.back(), emit(Opcode::ShiftLeft, field, emit.word(shift)));
    }
  }
  return words;
}

Scalars unpack(Emitter& emit, Fields fields, const Scalars& words) {
  using enum Opcode;
  Scalars values(words.size() * 32 / fields.bits);
  for (uint32_t i = 0; i < values.size(); ++i) {
    const uint32_t above = 32 - fields.bits - (i * fields.bits % 32);
    const Register atTop = emit(ShiftLeft, words[i * fields.bits / 32], emit.word(above));
    const Register field = emit(fields.encoding == Encoding::Snorm ? IntShiftRight : UintShiftRight,
                                atTop, emit.word(32 - fields.bits));
    values[i] = fields.encoding == Encoding::Float
                    ? emit(HalfBitsToFloat, field)
                    : emit(Max, emit(Divide, emit(IntToFloat, field), emit.number(fields.one())),
                           emit.number(-1));
  }
  return values;
}

}  // namespace

std::optional<Scalars> lowerConversion(Lowering& lowering, const ir::Instruction& instruction) {
  Emitter& emit = lowering.emit;
  Scalars value = lowering.scalarsOf(instruction.operands[0]);
  const ScalarKind from = lowering.module.typeOf(instruction.operands[0]).scalar;
  const ScalarKind to = lowering.module[instruction.type].scalar;
  switch (instruction.op) {
    case Op::Convert:
      for (Register& scalar : value) scalar = convertScalar(emit, scalar, from, to);
      return value;
    case Op::Bitcast:
      if (from == to) return value;
      if (from == ScalarKind::Half) return pack(emit, kHalves, value);
      return to == ScalarKind::Half ? unpack(emit, kHalves, value) : value;
    case Op::PackSnorm2x16: return pack(emit, {Encoding::Snorm, 16}, value);
    case Op::PackUnorm2x16: return pack(emit, {Encoding::Unorm, 16}, value);
    case Op::PackHalf2x16: return pack(emit, kHalves, value);
    case Op::PackSnorm4x8: return pack(emit, {Encoding::Snorm, 8}, value);
    case Op::PackUnorm4x8: return pack(emit, {Encoding::Unorm, 8}, value);
    case Op::UnpackSnorm2x16: return unpack(emit, {Encoding::Snorm, 16}, value);
    case Op::UnpackUnorm2x16: return unpack(emit, {Encoding::Unorm, 16}, value);
    case Op::UnpackHalf2x16: return unpack(emit, kHalves, value);
    case Op::UnpackSnorm4x8: return unpack(emit, {Encoding::Snorm, 8}, value);
    case Op::UnpackUnorm4x8: return unpack(emit, {Encoding::Unorm, 8}, value);
    default: return std::nullopt;
  }
}

}  // namespace matiz::sim
