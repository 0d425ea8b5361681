#pragma once

// What the files that implement evaluate.hpp share.

#include "ir/evaluate.hpp"

namespace matiz::ir {

/// The nearest value of a float kind.
double roundTo(ScalarKind kind, double value);
/// The low bits of `value` as an integer kind.
int64_t wrapTo(ScalarKind kind, uint64_t value);

/// One operation under way: its operands, and its result so far.
class Evaluator {
 public:
  Evaluator(const Types& types, const Instruction& operation,
            std::span<const Constant* const> operands)
      : types(types), operation(operation), operands(operands), result{{operation.type, {}}} {}

  const Type& resultType() const { return types[operation.type]; }
  const Type& operandType(size_t operand) const { return types[operands[operand]->type]; }
  /// The kind that the operation computes in.
  ScalarKind kind() const { return operandType(0).scalar; }
  /// Scalars in the first operand.
  size_t size() const { return operands[0]->scalars.size(); }

  /// Component `i` of an operand. A scalar stands for all components.
  Scalar scalar(size_t operand, size_t i) const {
    const Scalars& scalars = operands[operand]->scalars;
    return scalars[scalars.size() == 1 ? 0 : i];
  }
  double real(size_t operand, size_t i) const { return scalar(operand, i).asFloat(); }
  int64_t integer(size_t operand, size_t i) const { return scalar(operand, i).asInt(); }

  void faultIf(bool condition) { result.isFault = result.isFault || condition; }
  /// Rounds to `kind`. What is then not finite is a fault.
  double rounded(double value, ScalarKind kind);
  double rounded(double value) { return rounded(value, kind()); }
  /// Add, Subtract or Multiply. Concrete integers wrap; an abstract one that overflows is a fault.
  int64_t combine(Op op, int64_t left, int64_t right);

  // These append to the result.
  void give(Scalar value) { result.value.scalars.push_back(value); }
  void giveReal(double value) { give(Scalar::ofFloat(rounded(value, resultType().scalar))); }
  void giveInteger(uint64_t value) { give(Scalar::ofInt(wrapTo(resultType().scalar, value))); }

  const Types& types;
  const Instruction& operation;
  std::span<const Constant* const> operands;
  Evaluation result;
};

// Each evaluates the operations of its topic, and returns false for any other.
bool evaluateShape(Evaluator& evaluator);
bool evaluatePacking(Evaluator& evaluator);
bool evaluateGeometry(Evaluator& evaluator);
bool evaluateLogic(Evaluator& evaluator);
bool evaluateInteger(Evaluator& evaluator);
bool evaluateFloat(Evaluator& evaluator);

}  // namespace matiz::ir
