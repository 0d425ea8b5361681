#include "ir/evaluate.hpp"

#include <cmath>
#include <utility>

#include "base/half.hpp"
#include "ir/evaluator.hpp"

namespace matiz::ir {

double roundTo(ScalarKind kind, double value) {
  if (kind == ScalarKind::Float) return static_cast<float>(value);
  return kind == ScalarKind::Half ? fromHalf(toHalf(value)) : value;
}

int64_t wrapTo(ScalarKind kind, uint64_t value) {
  if (kind == ScalarKind::Int) return static_cast<int32_t>(value);
  return kind == ScalarKind::Uint ? static_cast<uint32_t>(value) : static_cast<int64_t>(value);
}

double Evaluator::rounded(double value, ScalarKind kind) {
  const double nearest = roundTo(kind, value);
  faultIf(!std::isfinite(nearest));
  return nearest;
}

int64_t Evaluator::combine(Op op, int64_t left, int64_t right) {
  int64_t value = 0;
  bool overflows = false;
  switch (op) {
    case Op::Add: overflows = __builtin_add_overflow(left, right, &value); break;
    case Op::Subtract: overflows = __builtin_sub_overflow(left, right, &value); break;
    default: overflows = __builtin_mul_overflow(left, right, &value); break;
  }
  faultIf(overflows && kind() == ScalarKind::AbstractInt);
  return wrapTo(kind(), static_cast<uint64_t>(value));
}

bool canEvaluate(Op op) {
  switch (op) {
    case Op::Constant:
    case Op::Parameter:
    case Op::Global:
    case Op::Override:
    case Op::ArrayLength: return false;
    default: return has(op, kPure) && !has(op, kTexture);
  }
}

std::optional<Evaluation> evaluate(const Types& types, const Instruction& operation,
                                   std::span<const Constant* const> operands) {
  if (!canEvaluate(operation.op) || operands.empty()) return std::nullopt;
  Evaluator evaluator(types, operation, operands);
  const bool isDone =
      evaluateShape(evaluator) || evaluatePacking(evaluator) || evaluateGeometry(evaluator) ||
      evaluateLogic(evaluator) ||
      (isFloat(evaluator.kind()) ? evaluateFloat(evaluator) : evaluateInteger(evaluator));
  if (!isDone) return std::nullopt;
  return std::move(evaluator.result);
}

}  // namespace matiz::ir
