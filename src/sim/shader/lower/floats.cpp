// Operations on one float, or on the same component of several.

#include <limits>
#include <numbers>

#include "base/error.hpp"
#include "sim/shader/lower/lowering.hpp"

namespace matiz::sim {
namespace {

using ir::Op;

constexpr float kLn2 = std::numbers::ln2_v<float>;
constexpr float kLog2E = std::numbers::log2e_v<float>;
constexpr float kPi = std::numbers::pi_v<float>;

std::optional<Opcode> floatOpcode(Op op) {
  switch (op) {
    case Op::Negate: return Opcode::Negate;
    case Op::Add: return Opcode::Add;
    case Op::Subtract: return Opcode::Subtract;
    case Op::Divide: return Opcode::Divide;
    case Op::Equal: return Opcode::Equal;
    case Op::NotEqual: return Opcode::NotEqual;
    case Op::Less: return Opcode::Less;
    case Op::LessEqual: return Opcode::LessEqual;
    case Op::Sin: return Opcode::Sin;
    case Op::Cos: return Opcode::Cos;
    case Op::Atan2: return Opcode::Atan2;
    case Op::Exp2: return Opcode::Exp2;
    case Op::Log2: return Opcode::Log2;
    case Op::Sqrt: return Opcode::Sqrt;
    case Op::InverseSqrt: return Opcode::InverseSqrt;
    case Op::Abs: return Opcode::Abs;
    case Op::Sign: return Opcode::Sign;
    case Op::Floor: return Opcode::Floor;
    case Op::Ceil: return Opcode::Ceil;
    case Op::Trunc: return Opcode::Trunc;
    case Op::RoundEven:
    case Op::Round: return Opcode::Round;
    case Op::Fract: return Opcode::Fract;
    case Op::Mod: return Opcode::Mod;
    case Op::Min: return Opcode::Min;
    case Op::Max: return Opcode::Max;
    case Op::Clamp: return Opcode::Clamp;
    case Op::Mix: return Opcode::Mix;
    case Op::Step: return Opcode::Step;
    case Op::Smoothstep: return Opcode::Smoothstep;
    case Op::Fma: return Opcode::MultiplyAdd;
    case Op::Ldexp: return Opcode::Ldexp;
    case Op::FrexpFraction: return Opcode::FrexpFraction;
    case Op::FrexpExponent: return Opcode::FrexpExponent;
    case Op::Ddx:
    case Op::DdxFine: return Opcode::Ddx;
    case Op::Ddy:
    case Op::DdyFine: return Opcode::Ddy;
    case Op::DdxCoarse: return Opcode::DdxCoarse;
    case Op::DdyCoarse: return Opcode::DdyCoarse;
    default: return std::nullopt;
  }
}

class FloatLowering {
 public:
  explicit FloatLowering(Emitter& emit) : emit_(emit) {}

  Register lower(Op op, Register x, Register y, Register z) {
    using enum Opcode;
    if (const std::optional<Opcode> opcode = floatOpcode(op)) return emit_(*opcode, x, y, z);
    switch (op) {
      case Op::Multiply: return times(x, y);
      case Op::Greater: return emit_(Less, y, x);
      case Op::GreaterEqual: return emit_(LessEqual, y, x);
      case Op::Remainder: return emit_(SubtractProduct, y, emit_(Trunc, emit_(Divide, x, y)), x);
      case Op::Radians: return times(x, number(kPi / 180));
      case Op::Degrees: return times(x, number(180 / kPi));
      case Op::Tan: return emit_(Divide, emit_(Sin, x), emit_(Cos, x));
      case Op::Asin: return emit_(Atan2, x, otherLeg(x));
      case Op::Acos: return emit_(Atan2, otherLeg(x), x);
      case Op::Atan: return emit_(Atan2, x, number(1));
      case Op::Sinh: return half(emit_(Subtract, exp(x), exp(emit_(Negate, x))));
      case Op::Cosh: return half(emit_(Add, exp(x), exp(emit_(Negate, x))));
      case Op::Tanh: return tanh(x);
      case Op::Asinh: return times(emit_(Sign, x), areaFunction(emit_(Abs, x), 1));
      case Op::Acosh: return areaFunction(x, -1);
      case Op::Atanh: return atanh(x);
      case Op::Pow: return power(x, y);
      case Op::Exp: return exp(x);
      case Op::Log: return log(x);
      case Op::Saturate: return emit_(Clamp, x, number(0), number(1));
      case Op::IsNan: return emit_(NotEqual, x, x);
      case Op::IsInf:
        return emit_(Equal, emit_(Abs, x), number(std::numeric_limits<float>::infinity()));
      case Op::QuantizeToHalf: return emit_(HalfBitsToFloat, emit_(FloatToHalfBits, x));
      case Op::Fwidth:
      case Op::FwidthFine: return sumOfSizes(emit_(Ddx, x), emit_(Ddy, x));
      case Op::FwidthCoarse: return sumOfSizes(emit_(DdxCoarse, x), emit_(DdyCoarse, x));
      default: throw internalError("the simulator has no {} of floats", info(op).name);
    }
  }

 private:
  Register number(float value) { return emit_.number(value); }
  bool is(Register value, float constant) const {
    return emit_[value].constant == std::bit_cast<Word>(constant);
  }

  Register times(Register x, Register y) {
    if (is(x, 1)) return y;
    return is(y, 1) ? x : emit_(Opcode::Multiply, x, y);
  }
  Register half(Register x) { return times(x, number(0.5)); }
  Register exp(Register x) { return emit_(Opcode::Exp2, times(x, number(kLog2E))); }
  Register log(Register x) { return times(emit_(Opcode::Log2, x), number(kLn2)); }
  Register sumOfSizes(Register x, Register y) {
    return emit_(Opcode::Add, emit_(Opcode::Abs, x), emit_(Opcode::Abs, y));
  }
  /// sqrt(1 - x * x)
  Register otherLeg(Register x) {
    return emit_(Opcode::Sqrt, emit_(Opcode::SubtractProduct, x, x, number(1)));
  }
  /// log(x + sqrt(x * x + offset))
  Register areaFunction(Register x, float offset) {
    const Register root = emit_(Opcode::Sqrt, emit_(Opcode::MultiplyAdd, x, x, number(offset)));
    return log(emit_(Opcode::Add, x, root));
  }
  /// This form stays finite where exp overflows.
  Register tanh(Register x) {
    const Register below = emit_(Opcode::Add, exp(emit_(Opcode::Add, x, x)), number(1));
    return emit_(Opcode::Subtract, number(1), emit_(Opcode::Divide, number(2), below));
  }
  Register atanh(Register x) {
    const Register above = emit_(Opcode::Add, number(1), x);
    return half(log(emit_(Opcode::Divide, above, emit_(Opcode::Subtract, number(1), x))));
  }
  /// Drivers multiply for these exponents, and shaders rely on that for a negative base.
  Register power(Register x, Register y) {
    if (is(y, 1)) return x;
    if (is(y, 2)) return times(x, x);
    if (is(y, 4)) return times(times(x, x), times(x, x));
    return emit_(Opcode::Pow, x, y);
  }

  Emitter& emit_;
};

void checkFloat(Lowering& lowering, Op op, std::array<Register, 3> operands, Register result) {
  const auto [x, y, z] = operands;
  const auto check = [&](HazardKind kind, Predicate predicate, std::array<Register, 2> tested) {
    const Scalars shown(operands.begin(), std::ranges::find(operands, Register{}));
    lowering.check(kind, predicate, tested, shown, ir::ScalarKind::Float, result);
  };
  const auto constant = [&](Register value) { return lowering.emit[value].constant; };
  switch (op) {
    case Op::Sqrt: return check(HazardKind::Sqrt, Predicate::Negative, {x});
    case Op::InverseSqrt: return check(HazardKind::Sqrt, Predicate::NotPositive, {x});
    case Op::Log:
    case Op::Log2: return check(HazardKind::Log, Predicate::NotPositive, {x});
    case Op::Pow: return check(HazardKind::Pow, Predicate::InvalidPower, {x, y});
    case Op::Asin:
    case Op::Acos: return check(HazardKind::Asin, Predicate::BeyondOne, {x});
    case Op::Acosh: return check(HazardKind::Asin, Predicate::BelowOne, {x});
    case Op::Atanh: return check(HazardKind::Asin, Predicate::NotWithinOne, {x});
    case Op::Divide:
    case Op::Remainder:
    case Op::Mod:
      if (constant(y).value_or(0) << 1 == 0) check(HazardKind::Division, Predicate::Zero, {y});
      return;
    case Op::Smoothstep:
      if (!constant(x) || !constant(y) || x == y) {
        check(HazardKind::Division, Predicate::Equal, {x, y});
      }
      return;
    default: return;
  }
}

}  // namespace

Register lowerFloat(Lowering& lowering, Op op, std::array<Register, 3> operands) {
  const Register result =
      FloatLowering(lowering.emit).lower(op, operands[0], operands[1], operands[2]);
  checkFloat(lowering, op, operands, result);
  return result;
}

}  // namespace matiz::sim
