#include "glsl/write/ranges.hpp"

#include <algorithm>

#include "emit/inlining.hpp"
#include "ir/walk.hpp"

namespace matiz::glsl::writing {

using namespace ir;

namespace {

constexpr uint32_t kMostRangeDepth = 5;

}  // namespace

void Ranges::findCounters(BlockId block) {
  walk(module_, block, [&](ValueId id) {
    if (module_[id].op == Op::Loop) findCounter(module_[id]);
  });
}

void Ranges::findCounter(const Instruction& loop) {
  const ValueId condition = module_.yieldOf(loop.blocks[kTest]);
  if (!condition) return;
  const Instruction& test = module_[condition];
  if (test.op != Op::Less && test.op != Op::LessEqual) return;
  const auto isIn = [&](LoopBlock block, ValueId id) {
    return std::ranges::count(module_[loop.blocks[block]].instructions, id) != 0;
  };
  const Instruction& load = module_[test.operands[0]];
  if (load.op != Op::Load || !isIn(kTest, test.operands[0])) return;
  const ValueId variable = load.operands[0];
  if ((load.type != kInt && load.type != kUint) || module_[variable].op != Op::Variable ||
      !isIn(kSetup, variable)) {
    return;
  }
  const Operands& initial = module_[variable].operands;
  const Range range{initial.empty() ? 0 : of(initial[0]).low,
                    of(test.operands[1]).high - (test.op == Op::Less ? 1 : 0)};
  if (range.low > range.high || !onlyRises(loop, variable, range.high)) return;
  walk(module_, loop.blocks[kBody], [&](ValueId id) {
    if (module_[id].op == Op::Load && module_[id].operands[0] == variable)
      counterLoads_[id] = range;
  });
}

/// Whether only the step changes `variable`, once, by adding what cannot overflow after `last`.
bool Ranges::onlyRises(const Instruction& loop, ValueId variable, int64_t last) {
  std::vector<ValueId> changes;
  for (const BlockId block : loop.blocks) {
    walk(module_, block, [&](ValueId id) {
      const Instruction& user = module_[id];
      if (user.op != Op::Load && std::ranges::count(user.operands, variable) != 0) {
        changes.push_back(id);
      }
    });
  }
  const std::vector<ValueId>& step = module_[loop.blocks[kStep]].instructions;
  if (changes.size() != 1 || module_[changes[0]].op != Op::Store ||
      std::ranges::count(step, changes[0]) == 0) {
    return false;
  }
  const Instruction& sum = module_[module_[changes[0]].operands[1]];
  if (sum.op != Op::Add) return false;
  const Instruction& old = module_[sum.operands[0]];
  return old.op == Op::Load && old.operands[0] == variable &&
         of(sum.operands[1]).isWithin(0, INT32_MAX - last);
}

Ranges::Range Ranges::of(ValueId id, uint32_t depth) {
  if (const auto found = counterLoads_.find(id); found != counterLoads_.end()) return found->second;
  if (const Evaluation* known = folder_.fold(id)) {
    const auto [low, high] = std::ranges::minmax(known->value.scalars, {}, &Scalar::asInt);
    return {low.asInt(), high.asInt()};
  }
  const bool isSigned = module_.typeOf(id).scalar == ScalarKind::Int;
  const Range whole = isSigned ? Range{INT32_MIN, INT32_MAX} : Range{0, UINT32_MAX};
  if (depth == kMostRangeDepth) return whole;
  const std::optional<Range> range = ofOperation(module_[id], depth + 1);
  return range && range->isWithin(whole.low, whole.high) ? *range : whole;
}

/// As if nothing wrapped.
std::optional<Ranges::Range> Ranges::ofOperation(const Instruction& instruction, uint32_t depth) {
  const Operands& operands = instruction.operands;
  if (!has(instruction.op, kPure) || operands.empty() || instruction.op == Op::Override) return {};
  const bool takesIntegers = std::ranges::all_of(operands, [&](ValueId id) {
    return module_.typeOf(id).isScalarOrVector() && isInteger(module_.typeOf(id).scalar);
  });
  if (!takesIntegers) return {};
  const Range a = of(operands[0], depth);
  const Range b = operands.size() > 1 ? of(operands[1], depth) : a;
  switch (instruction.op) {
    case Op::Construct: return operands.size() == 1 ? std::optional(a) : std::nullopt;
    case Op::Let:
    case Op::Swizzle:
    case Op::Convert: return a;
    case Op::Add: return Range{a.low + b.low, a.high + b.high};
    case Op::Subtract: return Range{a.low - b.high, a.high - b.low};
    case Op::Min: return Range{std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return Range{std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Clamp: {
      const Range top = of(operands[2], depth);
      return Range{std::min(b.low, top.low), top.high};
    }
    case Op::And: return b.low >= 0 ? std::optional(Range{0, b.high}) : std::nullopt;
    case Op::Remainder:
      return a.low >= 0 && b.low > 0 ? std::optional(Range{0, b.high - 1}) : std::nullopt;
    default: return {};
  }
}

}  // namespace matiz::glsl::writing
