// Float arithmetic by component. It is done in doubles and rounded to the operands' kind wherever
// a GPU would hold a value. Most arguments outside a domain show as a result that is not finite.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ir/evaluator.hpp"

namespace matiz::ir {
namespace {

double clamp(double value, double low, double high) {
  return std::fmin(std::fmax(value, low), high);
}

double smoothstep(Evaluator& e, double from, double to, double value) {
  const double t = clamp(e.rounded(e.rounded(value - from) / e.rounded(to - from)), 0, 1);
  return t * t * (3 - (2 * t));
}

double timesPowerOfTwo(Evaluator& e, double value, int64_t exponent) {
  int64_t highest = 1024;
  if (e.kind() != ScalarKind::AbstractFloat) highest = e.kind() == ScalarKind::Half ? 16 : 128;
  e.faultIf(exponent > highest);
  return std::ldexp(value, static_cast<int>(std::clamp<int64_t>(exponent, INT32_MIN, INT32_MAX)));
}

std::optional<double> unary(Evaluator& e, double x) {
  int exponent = 0;
  switch (e.operation.op) {
    case Op::Negate: return -x;
    case Op::Radians: return x * (std::numbers::pi / 180);
    case Op::Degrees: return x * (180 / std::numbers::pi);
    case Op::Sin: return std::sin(x);
    case Op::Cos: return std::cos(x);
    case Op::Tan: return std::tan(x);
    case Op::Asin: return std::asin(x);
    case Op::Acos: return std::acos(x);
    case Op::Atan: return std::atan(x);
    case Op::Sinh: return std::sinh(x);
    case Op::Cosh: return std::cosh(x);
    case Op::Tanh: return std::tanh(x);
    case Op::Asinh: return std::asinh(x);
    case Op::Acosh: return std::acosh(x);
    case Op::Atanh: return std::atanh(x);
    case Op::Exp: return std::exp(x);
    case Op::Log: return std::log(x);
    case Op::Exp2: return std::exp2(x);
    case Op::Log2: return std::log2(x);
    case Op::Sqrt: return std::sqrt(x);
    case Op::InverseSqrt: return 1 / std::sqrt(x);
    case Op::Abs: return std::abs(x);
    case Op::Sign: return x == 0 ? 0 : std::copysign(1, x);
    case Op::Floor: return std::floor(x);
    case Op::Ceil: return std::ceil(x);
    case Op::Trunc: return std::trunc(x);
    case Op::RoundEven:
    case Op::Round: return std::rint(x);
    case Op::Fract: return x - std::floor(x);
    case Op::Saturate: return clamp(x, 0, 1);
    case Op::FrexpFraction: return std::frexp(x, &exponent);
    case Op::QuantizeToHalf: return roundTo(ScalarKind::Half, x);
    default: return std::nullopt;
  }
}

std::optional<double> binary(Evaluator& e, double x, double y) {
  switch (e.operation.op) {
    case Op::Add: return x + y;
    case Op::Subtract: return x - y;
    case Op::Multiply: return x * y;
    case Op::Divide: return x / y;
    case Op::Remainder: return x - e.rounded(y * std::trunc(e.rounded(x / y)));
    case Op::Mod: return x - e.rounded(y * std::floor(e.rounded(x / y)));
    case Op::Atan2: return std::atan2(x, y);
    case Op::Pow: e.faultIf(x < 0 || (x == 0 && y <= 0)); return std::pow(x, y);
    case Op::Min: return std::fmin(x, y);
    case Op::Max: return std::fmax(x, y);
    case Op::Step: return y < x ? 0 : 1;
    default: return std::nullopt;
  }
}

std::optional<double> ternary(Evaluator& e, double x, double y, double z) {
  switch (e.operation.op) {
    case Op::Clamp: e.faultIf(y > z); return clamp(x, y, z);
    case Op::Mix: return e.rounded(x * e.rounded(1 - z)) + e.rounded(y * z);
    case Op::Smoothstep: return smoothstep(e, x, y, z);
    case Op::Fma: return std::fma(x, y, z);
    default: return std::nullopt;
  }
}

std::optional<double> floatComponent(Evaluator& e, size_t i) {
  if (e.operation.op == Op::Ldexp) return timesPowerOfTwo(e, e.real(0, i), e.integer(1, i));
  switch (e.operands.size()) {
    case 1: return unary(e, e.real(0, i));
    case 2: return binary(e, e.real(0, i), e.real(1, i));
    default: return ternary(e, e.real(0, i), e.real(1, i), e.real(2, i));
  }
}

}  // namespace

bool evaluateFloat(Evaluator& e) {
  const uint32_t count = e.types.scalarCount(e.operation.type);
  for (size_t i = 0; i < count; ++i) {
    if (e.operation.op == Op::FrexpExponent) {
      int exponent = 0;
      e.rounded(std::frexp(e.real(0, i), &exponent));
      e.giveInteger(exponent);
    } else if (const std::optional<double> value = floatComponent(e, i)) {
      e.giveReal(*value);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace matiz::ir
