#include "analysis/loop_bounds.hpp"

#include <algorithm>
#include <unordered_map>

#include "ir/evaluate.hpp"
#include "ir/walk.hpp"

namespace matiz::analysis {
namespace {

using namespace ir;

/// Tests and steps are short; this only keeps the recursion shallow.
constexpr uint32_t kExpressionDepth = 6;

/// A `mediump` float holds whole numbers only this far, and a counter may stall beyond.
constexpr uint32_t kReducedPrecisionRounds = 1024;

/// Runs a loop's test and step on one variable alone.
class Counter {
 public:
  Counter(const Module& module, const Instruction& loop, ValueId variable)
      : module_(module), loop_(loop), variable_(variable), folder_(module) {}

  std::optional<uint32_t> rounds(uint32_t limit) {
    const ValueId condition = module_.yieldOf(loop_.blocks[kTest]);
    const ValueId step = onlyStep();
    const Instruction& declaration = module_[variable_];
    if (!condition || !step || declaration.operands.empty()) return std::nullopt;
    const Evaluation* start = folder_.fold(declaration.operands[0]);
    if (start == nullptr || !canDecide(condition, kExpressionDepth)) return std::nullopt;
    if (declaration.precision == Precision::Low || declaration.precision == Precision::Medium) {
      limit = std::min(limit, kReducedPrecisionRounds);
    }

    value_ = start->value;
    for (uint32_t round = 0; round <= limit; ++round) {
      if (isFalse(condition, kExpressionDepth)) return round;
      std::optional<Constant> next = valueOf(step, kExpressionDepth);
      if (!next || *next == value_) return std::nullopt;
      value_ = std::move(*next);
    }
    return std::nullopt;
  }

  std::optional<EvenCounter> even(ValueId loop, uint32_t limit) {
    const std::optional<uint32_t> count = rounds(limit);
    if (!count) return std::nullopt;
    const Instruction& next = module_[onlyStep()];
    if (next.op != Op::Add && next.op != Op::Subtract) return std::nullopt;
    const Evaluation* step = folder_.fold(next.operands[1]);
    if (step == nullptr || module_[next.operands[0]].op != Op::Load) return std::nullopt;
    const auto numberOf = [&](const Evaluation* folded) {
      return folded->value.scalars[0].asNumber(module_[next.type].scalar);
    };
    return EvenCounter{loop, variable_, numberOf(folder_.fold(module_[variable_].operands[0])),
                       next.op == Op::Add ? numberOf(step) : -numberOf(step), *count};
  }

 private:
  /// What the step block stores, if it always does, and nothing else can change the variable.
  ValueId onlyStep() const {
    size_t otherUses = 0;
    for (const BlockId block : loop_.blocks) {
      walk(module_, block, [&](ValueId id) {
        if (module_[id].op != Op::Load)
          otherUses += std::ranges::count(module_[id].operands, variable_);
      });
    }
    for (const ValueId id : module_[loop_.blocks[kStep]].instructions) {
      const Instruction& store = module_[id];
      if (otherUses == 1 && store.op == Op::Store && store.operands[0] == variable_) {
        return store.operands[1];
      }
    }
    return {};
  }

  /// Whether some value of the variable might make `condition` false, whatever else holds.
  bool canDecide(ValueId condition, uint32_t depth) {
    const Instruction& instruction = module_[condition];
    if (folder_.fold(condition) != nullptr || isCounter(instruction)) return true;
    if (depth == 0) return false;
    const auto decides = [&](ValueId operand) { return canDecide(operand, depth - 1); };
    if (instruction.op == Op::If) {
      return decides(module_.yieldOf(instruction.blocks[kElse])) &&
             (decides(instruction.operands[0]) ||
              decides(module_.yieldOf(instruction.blocks[kThen])));
    }
    return isComponentwise(instruction.op) && std::ranges::all_of(instruction.operands, decides);
  }

  bool isCounter(const Instruction& instruction) const {
    return instruction.op == Op::Load && instruction.operands[0] == variable_;
  }

  /// In `a && b`, one false side is enough, whatever the other depends on.
  bool isFalse(ValueId condition, uint32_t depth) {
    const Instruction& instruction = module_[condition];
    if (instruction.op == Op::If && depth > 0) {
      const auto yieldsFalse = [&](IfBlock arm) {
        return isFalse(module_.yieldOf(instruction.blocks[arm]), depth - 1);
      };
      return yieldsFalse(kElse) &&
             (isFalse(instruction.operands[0], depth - 1) || yieldsFalse(kThen));
    }
    const std::optional<Constant> value = valueOf(condition, depth);
    return value && value->scalars[0].bits == 0;
  }

  std::optional<Constant> valueOf(ValueId id, uint32_t depth) {
    if (const Evaluation* folded = folder_.fold(id)) return folded->value;
    const Instruction& instruction = module_[id];
    if (isCounter(instruction)) return value_;
    if (depth == 0 || !isComponentwise(instruction.op) || !isExact(instruction))
      return std::nullopt;

    std::vector<Constant> operands;
    for (const ValueId operand : instruction.operands) {
      std::optional<Constant> value = valueOf(operand, depth - 1);
      if (!value) return std::nullopt;
      operands.push_back(std::move(*value));
    }
    std::vector<const Constant*> pointers;
    pointers.reserve(operands.size());
    for (const Constant& operand : operands) pointers.push_back(&operand);
    std::optional<Evaluation> result = evaluate(module_.types, instruction, pointers);
    if (!result || result->isFault) return std::nullopt;
    return std::move(result->value);
  }

  /// A device may round differently, and so step over a bound that only equality would catch.
  bool isExact(const Instruction& instruction) const {
    if (info(instruction.op).costClass == CostClass::Special) return false;
    const bool testsEquality = instruction.op == Op::Equal || instruction.op == Op::NotEqual;
    return !testsEquality || !isFloat(module_.typeOf(instruction.operands[0]).scalar);
  }

  const Module& module_;
  const Instruction& loop_;
  ValueId variable_;
  Folder folder_;
  Constant value_;
};

/// Counts rounds up to one past the limit, which also stands for "unknown".
class RoundCounter {
 public:
  RoundCounter(const Module& module, uint32_t limit) : module_(module), limit_(limit) {}

  uint64_t inCall(FunctionId root) {
    for (const FunctionId function : reachableFunctions(module_, root)) {
      perCall_[function] = inBlock(module_[function].body);
    }
    return perCall_.at(root);
  }

 private:
  uint64_t inBlock(BlockId block) const {
    uint64_t rounds = 0;
    for (const ValueId id : module_[block].instructions)
      rounds = capped(rounds + inInstruction(id));
    return rounds;
  }

  uint64_t inInstruction(ValueId id) const {
    const Instruction& instruction = module_[id];
    if (instruction.op == Op::Call) return perCall_.at(instruction.callee());
    uint64_t nested = 0;
    for (const BlockId block : instruction.blocks) nested = capped(nested + inBlock(block));
    if (instruction.op != Op::Loop) return nested;
    const std::optional<uint32_t> own = countedRounds(module_, id, limit_);
    return capped(own ? (uint64_t{*own} * (nested + 1)) + nested : UINT64_MAX);
  }

  uint64_t capped(uint64_t rounds) const { return std::min(rounds, uint64_t{limit_} + 1); }

  const Module& module_;
  uint32_t limit_;
  std::unordered_map<FunctionId, uint64_t> perCall_;
};

}  // namespace

std::optional<uint32_t> countedRounds(const Module& module, ValueId loop, uint32_t limit) {
  for (const ValueId id : module[module[loop].blocks[kSetup]].instructions) {
    if (module[id].op != Op::Variable) continue;
    if (module[module.typeOf(id).element].kind != TypeKind::Scalar) continue;
    if (const auto rounds = Counter(module, module[loop], id).rounds(limit)) return rounds;
  }
  return std::nullopt;
}

std::optional<EvenCounter> evenCounter(const Module& module, ValueId loop, uint32_t limit) {
  for (const ValueId id : module[module[loop].blocks[kSetup]].instructions) {
    if (module[id].op != Op::Variable) continue;
    if (module[module.typeOf(id).element].kind != TypeKind::Scalar) continue;
    if (const auto counter = Counter(module, module[loop], id).even(loop, limit)) return counter;
  }
  return std::nullopt;
}

bool provablyEnds(const Module& module, FunctionId function, uint32_t limit) {
  return RoundCounter(module, limit).inCall(function) <= limit;
}

}  // namespace matiz::analysis
