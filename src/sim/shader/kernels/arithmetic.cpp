// One kernel for each arithmetic opcode and instruction set.

#include <cstring>
#include <type_traits>
#include <utility>

#include "sim/shader/kernels/scalar_maths.hpp"
#include "sim/shader/kernels/step.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/shader/kernels/arithmetic.cpp"
#include <hwy/foreach_target.h>
// It must come after that.
#include "sim/shader/kernels/maths-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace matiz::sim::HWY_NAMESPACE {
namespace {

/// The type of an operand or result is a vector, or one lane's scalar.
template <class Value>
HWY_INLINE Value loadAs(const Word* words) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return std::bit_cast<Value>(*words);
  } else {
    return hn::BitCast(hn::DFromV<Value>(), hn::Load(kUints, words));
  }
}

template <auto kFunction, class Result, class... Operands, size_t... kPosition>
HWY_INLINE void mapGroups(const Step& step, GroupSet groups, Result (* /*signature*/)(Operands...),
                          std::index_sequence<kPosition...> /*positions*/) {
  constexpr bool kIsScalar = std::is_arithmetic_v<Result>;
  // Copies, since a store to the result could otherwise change the step.
  Word* const result = step.result;
  const std::array operands{step.operands[kPosition]...};
  const std::array spread{step.spread[kPosition]...};
  do {
    const uint32_t first = std::countr_zero(groups) * kGroupLanes;
    const std::array group{(operands[kPosition] + (first & spread[kPosition]))...};
#pragma GCC unroll 2
    for (size_t i = 0; i < kGroupLanes; i += kIsScalar ? 1 : kVectorLanes) {
      const Result value = kFunction(loadAs<Operands>(group[kPosition] + i)...);
      if constexpr (kIsScalar) {
        (result + first)[i] = std::bit_cast<Word>(value);
      } else {
        hn::Store(hn::BitCast(kUints, value), kUints, result + first + i);
      }
    }
    groups &= groups - 1;
  } while (groups != 0);
}

template <class Result, class... Operands>
std::index_sequence_for<Operands...> positionsOf(Result (*)(Operands...));

template <auto kFunction>
void kernel(const Step& step, GroupSet groups) {
  mapGroups<kFunction>(step, groups, kFunction, decltype(positionsOf(kFunction))());
}

/// Lane i of each quad gets lane kTo[i] less lane kFrom[i].
template <std::array<uint8_t, kQuadLanes> kTo, std::array<uint8_t, kQuadLanes> kFrom>
void derivative(const Step& step, GroupSet groups) {
  for (; groups != 0; groups &= groups - 1) {
    const uint32_t first = std::countr_zero(groups) * kGroupLanes;
    std::array<float, kGroupLanes> values{};
    std::memcpy(values.data(), step.operands[0] + (first & step.spread[0]), sizeof(values));
#pragma GCC unroll 16
    for (uint32_t i = 0; i < kGroupLanes; ++i) {
      const float* quad = &values[i - (i % kQuadLanes)];
      step.result[first + i] = std::bit_cast<Word>(quad[kTo[i % 4]] - quad[kFrom[i % 4]]);
    }
  }
}

// clang-format off
HWY_INLINE Uints copy(Uints a) { return a; }
HWY_INLINE Uints select(Uints ifFalse, Uints ifTrue, Uints condition) {
  return hn::IfVecThenElse(condition, ifTrue, ifFalse);
}

HWY_INLINE Floats add(Floats a, Floats b) { return a + b; }
HWY_INLINE Floats subtract(Floats a, Floats b) { return a - b; }
HWY_INLINE Floats multiply(Floats a, Floats b) { return a * b; }
HWY_INLINE Floats divide(Floats a, Floats b) { return a / b; }
HWY_INLINE Floats multiplySubtract(Floats a, Floats b, Floats c) {
  return multiplyAdd(a, b, hn::Neg(c));
}
HWY_INLINE Floats squaredLength2(Floats x, Floats y) { return multiplyAdd(y, y, x * x); }
HWY_INLINE Floats squaredLength3(Floats x, Floats y, Floats z) {
  return multiplyAdd(z, z, squaredLength2(x, y));
}
HWY_INLINE Floats negate(Floats x) { return hn::Neg(x); }
HWY_INLINE Floats magnitude(Floats x) { return hn::Abs(x); }
HWY_INLINE Floats sign(Floats x) {
  return hn::IfThenElseZero(hn::Gt(hn::Abs(x), all(0)), hn::CopySignToAbs(all(1), x));
}
// Where Highway has no instruction to round with, it loses the sign of a zero.
HWY_INLINE Floats roundDown(Floats x) { return hn::CopySign(hn::Floor(x), x); }
HWY_INLINE Floats roundUp(Floats x) { return hn::CopySign(hn::Ceil(x), x); }
HWY_INLINE Floats roundInward(Floats x) { return hn::CopySign(hn::Trunc(x), x); }
HWY_INLINE Floats roundToEven(Floats x) {
  const Floats size = hn::Abs(x);
  const Floats whole = hn::IfThenElse(hn::Lt(size, all(0x1p23F)), size + all(0x1p23F) - all(0x1p23F), size);
  return hn::CopySignToAbs(whole, x);
}
HWY_INLINE Floats fract(Floats x) { return x - roundDown(x); }
HWY_INLINE Floats modulo(Floats x, Floats y) { return x - (y * roundDown(x / y)); }
HWY_INLINE Floats mix(Floats a, Floats b, Floats t) {
  return multiplyAdd(b, t, subtractProduct(a, t, a));
}
HWY_INLINE Floats step(Floats edge, Floats x) { return hn::IfThenElseZero(hn::Le(edge, x), all(1)); }
HWY_INLINE Floats root(Floats x) { return hn::Sqrt(x); }
HWY_INLINE Floats inverseRoot(Floats x) { return all(1) / hn::Sqrt(x); }
HWY_INLINE Floats power(Floats x, Floats y) { return exponential2(y * logarithm2(x)); }

HWY_INLINE Floats equal(Floats a, Floats b) { return hn::VecFromMask(kFloats, hn::Eq(a, b)); }
HWY_INLINE Floats notEqual(Floats a, Floats b) { return hn::Not(equal(a, b)); }
HWY_INLINE Floats less(Floats a, Floats b) { return hn::VecFromMask(kFloats, hn::Lt(a, b)); }
HWY_INLINE Floats lessEqual(Floats a, Floats b) { return hn::VecFromMask(kFloats, hn::Le(a, b)); }
HWY_INLINE Ints intEqual(Ints a, Ints b) { return hn::VecFromMask(kInts, hn::Eq(a, b)); }
HWY_INLINE Ints intLess(Ints a, Ints b) { return hn::VecFromMask(kInts, hn::Lt(a, b)); }
HWY_INLINE Uints uintLess(Uints a, Uints b) { return hn::VecFromMask(kUints, hn::Lt(a, b)); }

HWY_INLINE Uints intAdd(Uints a, Uints b) { return a + b; }
HWY_INLINE Uints intSubtract(Uints a, Uints b) { return a - b; }
HWY_INLINE Uints intMultiply(Uints a, Uints b) { return a * b; }
HWY_INLINE Ints intMin(Ints a, Ints b) { return hn::Min(a, b); }
HWY_INLINE Ints intMax(Ints a, Ints b) { return hn::Max(a, b); }
HWY_INLINE Uints uintMin(Uints a, Uints b) { return hn::Min(a, b); }
HWY_INLINE Uints uintMax(Uints a, Uints b) { return hn::Max(a, b); }
HWY_INLINE Uints bitAnd(Uints a, Uints b) { return hn::And(a, b); }
HWY_INLINE Uints bitOr(Uints a, Uints b) { return hn::Or(a, b); }
HWY_INLINE Uints bitXor(Uints a, Uints b) { return hn::Xor(a, b); }
HWY_INLINE Uints shiftLeft(Uints a, Uints b) { return a << hn::And(b, hn::Set(kUints, 31)); }
HWY_INLINE Ints intShiftRight(Ints a, Ints b) { return a >> hn::And(b, hn::Set(kInts, 31)); }
HWY_INLINE Uints uintShiftRight(Uints a, Uints b) { return a >> hn::And(b, hn::Set(kUints, 31)); }
HWY_INLINE Floats intToFloat(Ints a) { return hn::ConvertTo(kFloats, a); }
// clang-format on

}  // namespace

Kernel kernelOnTarget(Opcode opcode) {
  using enum Opcode;
  using Quad = std::array<uint8_t, kQuadLanes>;
  switch (opcode) {
    case Copy: return kernel<copy>;
    case Select: return kernel<select>;
    case Add: return kernel<add>;
    case Subtract: return kernel<subtract>;
    case Multiply: return kernel<multiply>;
    case Divide: return kernel<divide>;
    case MultiplyAdd: return kernel<multiplyAdd>;
    case MultiplySubtract: return kernel<multiplySubtract>;
    case SubtractProduct: return kernel<subtractProduct>;
    case SquaredLength2: return kernel<squaredLength2>;
    case SquaredLength3: return kernel<squaredLength3>;
    case Negate: return kernel<negate>;
    case Abs: return kernel<magnitude>;
    case Sign: return kernel<sign>;
    case Floor: return kernel<roundDown>;
    case Ceil: return kernel<roundUp>;
    case Trunc: return kernel<roundInward>;
    case Round: return kernel<roundToEven>;
    case Fract: return kernel<fract>;
    case Mod: return kernel<modulo>;
    case Min: return kernel<minimum>;
    case Max: return kernel<maximum>;
    case Clamp: return kernel<clamp>;
    case Mix: return kernel<mix>;
    case Step: return kernel<step>;
    case Smoothstep: return kernel<smoothstep>;
    case Sqrt: return kernel<root>;
    case InverseSqrt: return kernel<inverseRoot>;
    case Sin: return kernel<sine>;
    case Cos: return kernel<cosine>;
    case Atan2: return kernel<arcTangent>;
    case Exp2: return kernel<exponential2>;
    case Log2: return kernel<logarithm2>;
    case Pow: return kernel<power>;
    case Ldexp: return kernel<scalar::timesPowerOfTwo>;
    case FrexpFraction: return kernel<scalar::fractionOf>;
    case FrexpExponent: return kernel<scalar::exponentOf>;
    case Equal: return kernel<equal>;
    case NotEqual: return kernel<notEqual>;
    case Less: return kernel<less>;
    case LessEqual: return kernel<lessEqual>;
    case IntEqual: return kernel<intEqual>;
    case IntLess: return kernel<intLess>;
    case UintLess: return kernel<uintLess>;
    case IntAdd: return kernel<intAdd>;
    case IntSubtract: return kernel<intSubtract>;
    case IntMultiply: return kernel<intMultiply>;
    case IntDivide: return kernel<scalar::intDivide>;
    case UintDivide: return kernel<scalar::uintDivide>;
    case IntRemainder: return kernel<scalar::intRemainder>;
    case UintRemainder: return kernel<scalar::uintRemainder>;
    case IntMin: return kernel<intMin>;
    case IntMax: return kernel<intMax>;
    case UintMin: return kernel<uintMin>;
    case UintMax: return kernel<uintMax>;
    case And: return kernel<bitAnd>;
    case Or: return kernel<bitOr>;
    case Xor: return kernel<bitXor>;
    case ShiftLeft: return kernel<shiftLeft>;
    case IntShiftRight: return kernel<intShiftRight>;
    case UintShiftRight: return kernel<uintShiftRight>;
    case CountOnes: return kernel<scalar::countOnes>;
    case CountLeadingZeros: return kernel<scalar::countLeadingZeros>;
    case CountTrailingZeros: return kernel<scalar::countTrailingZeros>;
    case ReverseBits: return kernel<scalar::reverseBits>;
    case FieldMask: return kernel<scalar::fieldMask>;
    case FloatToInt: return kernel<floatToInt>;
    case FloatToUint: return kernel<floatToUint>;
    case IntToFloat: return kernel<intToFloat>;
    case UintToFloat: return kernel<uintToFloat>;
    case FloatToHalfBits: return kernel<scalar::floatToHalfBits>;
    case HalfBitsToFloat: return kernel<scalar::halfBitsToFloat>;
    case Ddx: return derivative<Quad{1, 1, 3, 3}, Quad{0, 0, 2, 2}>;
    case Ddy: return derivative<Quad{2, 3, 2, 3}, Quad{0, 1, 0, 1}>;
    case DdxCoarse: return derivative<Quad{1, 1, 1, 1}, Quad{}>;
    case DdyCoarse: return derivative<Quad{2, 2, 2, 2}, Quad{}>;
    default: return nullptr;
  }
}

}  // namespace matiz::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace matiz::sim {

HWY_EXPORT(kernelOnTarget);

Kernel kernelFor(Opcode opcode) {
  return HWY_DYNAMIC_DISPATCH(kernelOnTarget)(opcode);
}

}  // namespace matiz::sim
#endif
