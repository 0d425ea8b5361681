// Operations on whole vectors and matrices.

#include "sim/shader/lower/lowering.hpp"

namespace matiz::sim {
namespace {

using ir::Op;

class GeometryLowering {
 public:
  GeometryLowering(Lowering& lowering, const ir::Instruction& instruction)
      : lowering_(lowering), emit_(lowering.emit), instruction_(instruction) {}

  std::optional<Scalars> lower() {
    switch (instruction_.op) {
      case Op::Any: return Scalars{fold(Opcode::Or, operand(0))};
      case Op::All: return Scalars{fold(Opcode::And, operand(0))};
      case Op::Dot:
        return Scalars{isFloat(typeOf(0).scalar) ? dot(operand(0), operand(1)) : integerDot()};
      case Op::Length: return Scalars{length(operand(0))};
      case Op::Distance: return Scalars{length(zip(Opcode::Subtract, operand(0), operand(1)))};
      case Op::Cross: return cross(operand(0), operand(1));
      case Op::Normalize: return normalize(operand(0));
      case Op::FaceForward: return faceForward();
      case Op::Reflect: return reflect(operand(0), operand(1));
      case Op::Refract: return refract(operand(0), operand(1), operand(2)[0]);
      case Op::MatrixProduct: return product(operand(0), operand(1));
      case Op::Transpose: return transpose();
      case Op::Determinant: return Scalars{minorOf(0, 0)};
      case Op::Inverse: return inverse();
      default: return std::nullopt;
    }
  }

 private:
  const Scalars& operand(size_t i) { return lowering_.scalarsOf(instruction_.operands[i]); }
  const ir::Type& typeOf(size_t i) { return lowering_.module.typeOf(instruction_.operands[i]); }

  Register fold(Opcode opcode, const Scalars& scalars) {
    Register result = scalars[0];
    for (size_t i = 1; i < scalars.size(); ++i) result = emit_(opcode, result, scalars[i]);
    return result;
  }

  Scalars zip(Opcode opcode, Scalars left, const Scalars& right) {
    for (size_t i = 0; i < left.size(); ++i) left[i] = emit_(opcode, left[i], right[i]);
    return left;
  }

  Scalars scaled(Scalars scalars, Register factor) {
    for (Register& scalar : scalars) scalar = emit_(Opcode::Multiply, scalar, factor);
    return scalars;
  }

  /// `sum + a * b`, where `sum` may be absent.
  Register accumulate(Register sum, Register a, Register b) {
    return sum ? emit_(Opcode::MultiplyAdd, a, b, sum) : emit_(Opcode::Multiply, a, b);
  }

  Register dot(const Scalars& a, const Scalars& b) {
    size_t done = 0;
    Register sum;
    if (a == b && a.size() > 1) {
      done = std::min<size_t>(a.size(), 3);
      sum = done == 2 ? emit_(Opcode::SquaredLength2, a[0], a[1])
                      : emit_(Opcode::SquaredLength3, a[0], a[1], a[2]);
    }
    for (size_t i = done; i < a.size(); ++i) sum = accumulate(sum, a[i], b[i]);
    return sum;
  }

  Register integerDot() {
    return fold(Opcode::IntAdd, zip(Opcode::IntMultiply, operand(0), operand(1)));
  }

  Register length(const Scalars& v) {
    return v.size() == 1 ? emit_(Opcode::Abs, v[0]) : emit_(Opcode::Sqrt, dot(v, v));
  }

  Scalars cross(const Scalars& a, const Scalars& b) {
    const auto part = [&](size_t j, size_t k) {
      return emit_(Opcode::SubtractProduct, a[k], b[j], emit_(Opcode::Multiply, a[j], b[k]));
    };
    return {part(1, 2), part(2, 0), part(0, 1)};
  }

  Scalars normalize(const Scalars& v) {
    const Register squared = dot(v, v);
    const Register factor = emit_(Opcode::InverseSqrt, squared);
    lowering_.check(HazardKind::Normalize, Predicate::Zero, {squared}, v, ir::ScalarKind::Float,
                    factor);
    return scaled(v, factor);
  }

  Scalars faceForward() {
    const Register faces = emit_(Opcode::Less, dot(operand(1), operand(2)), emit_.number(0));
    return scaled(operand(0), emit_(Opcode::Select, emit_.number(-1), emit_.number(1), faces));
  }

  /// `from - factor * v`
  Scalars minusMultiple(Scalars from, Register factor, const Scalars& v) {
    for (size_t i = 0; i < from.size(); ++i) {
      from[i] = emit_(Opcode::SubtractProduct, factor, v[i], from[i]);
    }
    return from;
  }

  Scalars reflect(const Scalars& incident, const Scalars& normal) {
    const Register cosine = dot(normal, incident);
    return minusMultiple(incident, emit_(Opcode::Add, cosine, cosine), normal);
  }

  Scalars refract(const Scalars& incident, const Scalars& normal, Register eta) {
    using enum Opcode;
    const Register one = emit_.number(1);
    const Register zero = emit_.number(0);
    const Register cosine = dot(normal, incident);
    const Register k = emit_(SubtractProduct, emit_(Multiply, eta, eta),
                             emit_(SubtractProduct, cosine, cosine, one), one);
    Scalars bent = minusMultiple(scaled(incident, eta),
                                 emit_(MultiplyAdd, eta, cosine, emit_(Sqrt, k)), normal);
    for (Register& part : bent) part = emit_(Select, part, zero, emit_(Less, k, zero));
    return bent;
  }

  Scalars product(const Scalars& left, const Scalars& right) {
    if (left.size() == 1) return scaled(right, left[0]);
    if (right.size() == 1) return scaled(left, right[0]);
    // A vector is one row on the left, and one column on the right.
    const size_t inner = typeOf(1).width;
    const size_t rows = left.size() / inner;
    Scalars result(rows * (right.size() / inner));
    for (size_t i = 0; i < result.size(); ++i) {
      for (size_t k = 0; k < inner; ++k) {
        result[i] =
            accumulate(result[i], left[(k * rows) + (i % rows)], right[(i / rows * inner) + k]);
      }
    }
    return result;
  }

  Scalars transpose() {
    const size_t rows = typeOf(0).width;
    const size_t columns = typeOf(0).count;
    Scalars result(rows * columns);
    for (size_t i = 0; i < result.size(); ++i) {
      result[i] = operand(0)[(i % columns * rows) + (i / columns)];
    }
    return result;
  }

  /// The determinant without the columns and rows whose bits are set.
  Register minorOf(uint32_t struckColumns, uint32_t struckRows) {
    const uint32_t side = typeOf(0).width;
    const auto column = static_cast<uint32_t>(std::countr_one(struckColumns));
    const bool isLast = std::cmp_equal(std::popcount(struckColumns), side - 1);
    Register sum;
    bool isAdded = true;
    for (uint32_t row = 0; row < side; ++row) {
      if ((struckRows >> row & 1) != 0) continue;
      const Register element = operand(0)[(column * side) + row];
      if (isLast) return element;
      const Register rest = minorOf(struckColumns | 1U << column, struckRows | 1U << row);
      sum = isAdded ? accumulate(sum, element, rest)
                    : emit_(Opcode::SubtractProduct, element, rest, sum);
      isAdded = !isAdded;
    }
    return sum;
  }

  Scalars inverse() {
    const uint32_t side = typeOf(0).width;
    const Register factor = lowerFloat(lowering_, Op::Divide, {emit_.number(1), minorOf(0, 0)});
    Scalars result(size_t{side} * side);
    for (uint32_t i = 0; i < result.size(); ++i) {
      const uint32_t column = i / side;
      const uint32_t row = i % side;
      result[i] = emit_(Opcode::Multiply, minorOf(1U << row, 1U << column),
                        (column + row) % 2 == 0 ? factor : emit_(Opcode::Negate, factor));
    }
    return result;
  }

  Lowering& lowering_;
  Emitter& emit_;
  const ir::Instruction& instruction_;
};

}  // namespace

std::optional<Scalars> lowerGeometry(Lowering& lowering, const ir::Instruction& instruction) {
  return GeometryLowering(lowering, instruction).lower();
}

}  // namespace matiz::sim
