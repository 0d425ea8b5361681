// Operations on one integer or bool, or on the same component of several.

#include "base/error.hpp"
#include "sim/shader/lower/lowering.hpp"

namespace matiz::sim {
namespace {

using ir::Op;

class IntegerLowering {
 public:
  IntegerLowering(Emitter& emit, bool isSigned) : emit_(emit), isSigned_(isSigned) {}

  Register lower(Op op, const std::array<Register, 4>& operands) {
    using enum Opcode;
    const auto [a, b, c, d] = operands;
    switch (op) {
      case Op::Negate: return negated(a);
      case Op::Not:
      case Op::Complement: return inverted(a);
      case Op::Add: return emit_(IntAdd, a, b);
      case Op::Subtract: return emit_(IntSubtract, a, b);
      case Op::Multiply: return emit_(IntMultiply, a, b);
      case Op::Divide: return emit_(isSigned_ ? IntDivide : UintDivide, a, b);
      case Op::Remainder: return emit_(isSigned_ ? IntRemainder : UintRemainder, a, b);
      case Op::And: return emit_(And, a, b);
      case Op::Or: return emit_(Or, a, b);
      case Op::Xor: return emit_(Xor, a, b);
      case Op::ShiftLeft: return emit_(ShiftLeft, a, b);
      case Op::ShiftRight: return shiftedRight(a, b);
      case Op::Equal: return emit_(IntEqual, a, b);
      case Op::NotEqual: return inverted(emit_(IntEqual, a, b));
      case Op::Less: return less(a, b);
      case Op::LessEqual: return inverted(less(b, a));
      case Op::Greater: return less(b, a);
      case Op::GreaterEqual: return inverted(less(a, b));
      case Op::Abs: return isSigned_ ? max(a, negated(a)) : a;
      case Op::Sign: return min(max(a, emit_.word(UINT32_MAX)), emit_.word(1));
      case Op::Min: return min(a, b);
      case Op::Max: return max(a, b);
      case Op::Clamp: return min(max(a, b), c);
      case Op::CountOneBits: return emit_(CountOnes, a);
      case Op::CountLeadingZeros: return emit_(CountLeadingZeros, a);
      case Op::CountTrailingZeros: return emit_(CountTrailingZeros, a);
      case Op::FirstLeadingBit: return firstLeadingBit(a);
      case Op::FirstTrailingBit:
        return emit_(Or, emit_(CountTrailingZeros, a), emit_(IntEqual, a, emit_.word(0)));
      case Op::ReverseBits: return emit_(ReverseBits, a);
      case Op::ExtractBits: return extractBits(a, b, c);
      case Op::InsertBits: return insertBits(a, b, c, d);
      default: throw internalError("the simulator has no {} of integers", info(op).name);
    }
  }

 private:
  Register negated(Register a) { return emit_(Opcode::IntSubtract, emit_.word(0), a); }
  Register inverted(Register a) { return emit_(Opcode::Xor, a, emit_.word(UINT32_MAX)); }
  Register less(Register a, Register b) {
    return emit_(isSigned_ ? Opcode::IntLess : Opcode::UintLess, a, b);
  }
  Register min(Register a, Register b) {
    return emit_(isSigned_ ? Opcode::IntMin : Opcode::UintMin, a, b);
  }
  Register max(Register a, Register b) {
    return emit_(isSigned_ ? Opcode::IntMax : Opcode::UintMax, a, b);
  }
  Register shiftedRight(Register a, Register b) {
    return emit_(isSigned_ ? Opcode::IntShiftRight : Opcode::UintShiftRight, a, b);
  }

  Register firstLeadingBit(Register a) {
    const Register size = isSigned_ ? emit_(Opcode::Xor, a, shiftedRight(a, emit_.word(31))) : a;
    return emit_(Opcode::IntSubtract, emit_.word(31), emit_(Opcode::CountLeadingZeros, size));
  }

  /// Moves the field to the top of the word and back down, which extends its sign.
  Register extractBits(Register word, Register offset, Register count) {
    const Register mask = emit_(Opcode::FieldMask, offset, count);
    const Register above = emit_(Opcode::CountLeadingZeros, mask);
    const Register atTop = emit_(Opcode::ShiftLeft, emit_(Opcode::And, word, mask), above);
    return shiftedRight(atTop, emit_(Opcode::IntAdd, above, offset));
  }

  Register insertBits(Register word, Register bits, Register offset, Register count) {
    const Register mask = emit_(Opcode::FieldMask, offset, count);
    const Register field = emit_(Opcode::And, emit_(Opcode::ShiftLeft, bits, offset), mask);
    return emit_(Opcode::Or, emit_(Opcode::And, word, inverted(mask)), field);
  }

  Emitter& emit_;
  bool isSigned_;
};

}  // namespace

Register lowerInteger(Lowering& lowering, Op op, bool isSigned, std::array<Register, 4> operands) {
  const bool divides = op == Op::Divide || op == Op::Remainder;
  if (divides && lowering.emit[operands[1]].constant.value_or(0) == 0) {
    lowering.check(HazardKind::Division, Predicate::IntZero, {operands[1]},
                   {operands[0], operands[1]},
                   isSigned ? ir::ScalarKind::Int : ir::ScalarKind::Uint);
  }
  return IntegerLowering(lowering.emit, isSigned).lower(op, operands);
}

}  // namespace matiz::sim
