// Operations that ask a question, and those that take its answer.

#include <algorithm>
#include <cmath>
#include <compare>

#include "ir/evaluator.hpp"

namespace matiz::ir {
namespace {

std::partial_ordering order(const Evaluator& e, size_t i) {
  if (isFloat(e.kind())) return e.real(0, i) <=> e.real(1, i);
  return e.integer(0, i) <=> e.integer(1, i);
}

std::optional<bool> answer(const Evaluator& e, size_t i) {
  const auto isTrue = [](Scalar value) { return value.bits != 0; };
  switch (e.operation.op) {
    case Op::Equal: return std::is_eq(order(e, i));
    case Op::NotEqual: return std::is_neq(order(e, i));
    case Op::Less: return std::is_lt(order(e, i));
    case Op::LessEqual: return std::is_lteq(order(e, i));
    case Op::Greater: return std::is_gt(order(e, i));
    case Op::GreaterEqual: return std::is_gteq(order(e, i));
    case Op::IsNan: return std::isnan(e.real(0, i));
    case Op::IsInf: return std::isinf(e.real(0, i));
    case Op::Not: return !isTrue(e.scalar(0, i));
    case Op::Any: return std::ranges::any_of(e.operands[0]->scalars, isTrue);
    case Op::All: return std::ranges::all_of(e.operands[0]->scalars, isTrue);
    default: return std::nullopt;
  }
}

}  // namespace

bool evaluateLogic(Evaluator& e) {
  for (size_t i = 0; i < e.resultType().width; ++i) {
    if (e.operation.op == Op::Select) {
      e.give(e.scalar(e.integer(2, i) != 0 ? 1 : 0, i));
    } else if (const std::optional<bool> value = answer(e, i)) {
      e.giveInteger(*value);
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace matiz::ir
