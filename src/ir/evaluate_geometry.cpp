// Operations on whole vectors and matrices.

#include <cmath>

#include "ir/evaluator.hpp"

namespace matiz::ir {
namespace {

/// `sum + left * right`, rounded at each step.
double accumulate(Evaluator& e, double sum, double left, double right) {
  return e.rounded(sum + e.rounded(left * right));
}

double dot(Evaluator& e, size_t left, size_t right) {
  double sum = 0;
  for (size_t i = 0; i < e.size(); ++i) sum = accumulate(e, sum, e.real(left, i), e.real(right, i));
  return sum;
}

int64_t integerDot(Evaluator& e) {
  int64_t sum = 0;
  for (size_t i = 0; i < e.size(); ++i) {
    sum = e.combine(Op::Add, sum, e.combine(Op::Multiply, e.integer(0, i), e.integer(1, i)));
  }
  return sum;
}

/// The distance of the first operand from the second, or from the origin if there is none.
double distance(Evaluator& e) {
  double sum = 0;
  for (size_t i = 0; i < e.size(); ++i) {
    const double side = e.rounded(e.real(0, i) - (e.operands.size() > 1 ? e.real(1, i) : 0));
    if (e.size() == 1) return std::abs(side);
    sum = accumulate(e, sum, side, side);
  }
  return e.rounded(std::sqrt(sum));
}

/// Gives `first` times the first operand plus `second` times the second.
void giveBlend(Evaluator& e, double first, double second) {
  for (size_t i = 0; i < e.size(); ++i) {
    e.giveReal(accumulate(e, e.rounded(first * e.real(0, i)), second, e.real(1, i)));
  }
}

void giveDivided(Evaluator& e, double divisor) {
  for (size_t i = 0; i < e.size(); ++i) e.giveReal(e.real(0, i) / divisor);
}

void cross(Evaluator& e) {
  for (size_t i = 0; i < 3; ++i) {
    const size_t j = (i + 1) % 3;
    const size_t k = (i + 2) % 3;
    e.giveReal(accumulate(e, e.rounded(e.real(0, j) * e.real(1, k)), -e.real(0, k), e.real(1, j)));
  }
}

void refract(Evaluator& e) {
  const double eta = e.real(2, 0);
  const double cosine = dot(e, 1, 0);
  const double k = e.rounded(1 - (eta * eta * (1 - (cosine * cosine))));
  if (k < 0) {
    e.result.value.scalars.resize(e.size());
  } else {
    giveBlend(e, eta, -e.rounded((eta * cosine) + std::sqrt(k)));
  }
}

void matrixProduct(Evaluator& e) {
  const Type& left = e.operandType(0);
  const Type& right = e.operandType(1);
  if (left.kind == TypeKind::Scalar || right.kind == TypeKind::Scalar) {
    const uint32_t count = e.types.scalarCount(e.operation.type);
    for (size_t i = 0; i < count; ++i) e.giveReal(e.real(0, i) * e.real(1, i));
    return;
  }
  // A vector is one row on the left, and one column on the right.
  const size_t rows = left.kind == TypeKind::Matrix ? left.width : 1;
  const size_t columns = right.kind == TypeKind::Matrix ? right.count : 1;
  for (size_t column = 0; column < columns; ++column) {
    for (size_t row = 0; row < rows; ++row) {
      double sum = 0;
      for (size_t k = 0; k < right.width; ++k) {
        sum =
            accumulate(e, sum, e.real(0, (k * rows) + row), e.real(1, (column * right.width) + k));
      }
      e.giveReal(sum);
    }
  }
}

void transpose(Evaluator& e) {
  const Type& matrix = e.operandType(0);
  for (size_t row = 0; row < matrix.width; ++row) {
    for (size_t column = 0; column < matrix.count; ++column) {
      e.give(e.scalar(0, (column * matrix.width) + row));
    }
  }
}

/// The determinant of the first operand without the columns and rows whose bits are set.
double minorOf(Evaluator& e, uint32_t struckColumns, uint32_t struckRows) {
  const uint32_t side = e.operandType(0).width;
  const auto column = static_cast<uint32_t>(std::countr_one(struckColumns));
  if (column == side) return 1;
  double sum = 0;
  double sign = 1;
  for (uint32_t row = 0; row < side; ++row) {
    if ((struckRows >> row & 1) != 0) continue;
    const double rest = minorOf(e, struckColumns | 1U << column, struckRows | 1U << row);
    sum = accumulate(e, sum, sign * e.real(0, (column * side) + row), rest);
    sign = -sign;
  }
  return sum;
}

void inverse(Evaluator& e) {
  const uint32_t side = e.operandType(0).width;
  const double determinant = minorOf(e, 0, 0);
  for (uint32_t column = 0; column < side; ++column) {
    for (uint32_t row = 0; row < side; ++row) {
      const double sign = (column + row) % 2 == 0 ? 1 : -1;
      e.giveReal(sign * minorOf(e, 1U << row, 1U << column) / determinant);
    }
  }
}

}  // namespace

bool evaluateGeometry(Evaluator& e) {
  switch (e.operation.op) {
    case Op::Dot:
      isFloat(e.kind()) ? e.giveReal(dot(e, 0, 1)) : e.giveInteger(integerDot(e));
      break;
    case Op::Length:
    case Op::Distance: e.giveReal(distance(e)); break;
    case Op::Cross: cross(e); break;
    case Op::Normalize: giveDivided(e, distance(e)); break;
    case Op::FaceForward: giveDivided(e, dot(e, 1, 2) < 0 ? 1 : -1); break;
    case Op::Reflect: giveBlend(e, 1, -2 * dot(e, 1, 0)); break;
    case Op::Refract: refract(e); break;
    case Op::MatrixProduct: matrixProduct(e); break;
    case Op::Transpose: transpose(e); break;
    case Op::Determinant: e.giveReal(minorOf(e, 0, 0)); break;
    case Op::Inverse: inverse(e); break;
    default: return false;
  }
  return true;
}

}  // namespace matiz::ir
