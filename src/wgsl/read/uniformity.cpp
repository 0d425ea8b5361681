#include "wgsl/read/uniformity.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "base/limits.hpp"
#include "ir/walk.hpp"

namespace matiz::wgsl::reading {
namespace {

using ir::Op;
using ir::ValueId;

/// The variables that may vary between invocations at one point of a function. Each branch copies
/// them, so they are bits, by the numbers that the tracer gives.
struct Variables {
  bool isReached = false;
  std::vector<uint64_t> varying;  ///< The last word is never 0.

  bool varies(size_t number) const {
    return number / 64 < varying.size() && (varying[number / 64] >> (number % 64) & 1) != 0;
  }

  void set(size_t number, bool isVarying) {
    if (varies(number) == isVarying) return;
    varying.resize(std::max(varying.size(), (number / 64) + 1));
    varying[number / 64] ^= uint64_t{1} << (number % 64);
    while (!varying.empty() && varying.back() == 0) varying.pop_back();
  }

  void join(const Variables& other) {
    if (!other.isReached) return;
    isReached = true;
    varying.resize(std::max(varying.size(), other.varying.size()));
    for (size_t i = 0; i < other.varying.size(); ++i) varying[i] |= other.varying[i];
  }
  bool operator==(const Variables&) const = default;
};

/// Where one kind of jump leads.
struct Landing {
  Variables variables;
  ValueId split;  ///< A branch that lets only some invocations jump.

  bool operator==(const Landing&) const = default;
};

/// For each parameter, whether it varies and whether what it points at does. Then one more: for a
/// call, whether only some invocations make it, and for its outcome, whether the result varies.
using Variance = std::vector<bool>;
using Outcomes = std::unordered_map<ir::FunctionId, std::map<Variance, Variance>>;

/// Follows one call of a function. What varies only grows, so going round a loop comes to an end.
class UniformityTracer {
 public:
  UniformityTracer(const ir::Module& module, Outcomes& outcomes, ValueId split)
      : module_(module), outcomes_(outcomes), split_(split) {}

  Variance run(const ir::Function& function, Variance variance) {
    const std::vector<ValueId>& parameters = function.parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (variance[2 * i]) varying_.insert(parameters[i]);
      if (variance[(2 * i) + 1]) now_.set(numberOf(parameters[i]), true);
    }
    trace(function.body);
    now_.join(returns_.variables);
    for (size_t i = 0; i < parameters.size(); ++i)
      variance[(2 * i) + 1] = now_.varies(numberOf(parameters[i]));
    variance.back() = resultVaries_;
    return variance;
  }

 private:
  /// The branch that keeps some invocations from this point, if any does.
  ValueId split() const {
    for (const ValueId id : {split_, continues_.split, breaks_.split, returns_.split}) {
      if (id) return id;
    }
    return {};
  }

  bool varies(ValueId id) const { return varying_.contains(id); }

  /// Returns whether the block yields a value that varies.
  bool trace(ir::BlockId block) {
    bool resultVaries = false;
    for (const ValueId id : module_[block].instructions) {
      if (!now_.isReached) break;
      resultVaries = step(id);
      if (resultVaries) varying_.insert(id);
    }
    return resultVaries && module_[module_[block].instructions.back()].op == Op::Yield;
  }

  /// Returns whether the result varies.
  bool step(ValueId id) {
    const ir::Instruction& instruction = module_[id];
    const bool operandVaries =
        std::ranges::any_of(instruction.operands, [&](ValueId operand) { return varies(operand); });
    switch (instruction.op) {
      case Op::Variable: assign(id, operandVaries, true); return false;
      case Op::Store:
        assign(instruction.operands[0], operandVaries, instruction.swizzle().empty());
        return false;
      case Op::Load: return operandVaries || holdsVarying(instruction.operands[0]);
      case Op::TextureLoad:
        return operandVaries ||
               module_.typeOf(instruction.operands[0]).texture.access != ir::Access::Read;
      case Op::Call: return call(instruction);
      case Op::If:
      case Op::Switch: return branch(id, operandVaries);
      case Op::Loop: loop(id); return false;
      case Op::Break: jump(breaks_); return false;
      case Op::Continue: jump(continues_); return false;
      case Op::Return:
        resultVaries_ = resultVaries_ || operandVaries || split();
        jump(returns_);
        return false;
      default: break;
    }
    if (!ir::has(instruction.op, ir::kComputeOnly))
      return operandVaries || ir::has(instruction.op, ir::kAtomic);
    requireAll(instruction, operandVaries);
    return false;
  }

  void requireAll(const ir::Instruction& barrier, bool operandVaries) const {
    const std::string name(ir::info(barrier.op).wgsl);
    if (const ValueId cause = split()) {
      throw module_.sources.error(barrier.span,
                                  "all invocations of a workgroup must reach '" + name + "'",
                                  {{"they may part here, on a value that is not uniform",
                                    module_.sources.locate(module_[cause].span.expansion)}});
    }
    if (!operandVaries) return;
    throw module_.sources.error(barrier.span,
                                "'" + name + "' needs one address for all invocations");
  }

  size_t numberOf(ValueId variable) {
    return numbers_.try_emplace(variable, numbers_.size()).first->second;
  }

  bool holdsVarying(ValueId pointer) {
    const ir::Type& type = module_.typeOf(pointer);
    const ValueId root = ir::rootOf(module_, pointer);
    if (type.space == ir::AddressSpace::Function) return now_.varies(numberOf(root));
    if (type.space != ir::AddressSpace::Input) return type.access != ir::Access::Read;
    const ir::BuiltinValue builtin = module_[module_[root].global()].io.builtin;
    return builtin != ir::BuiltinValue::WorkgroupId && builtin != ir::BuiltinValue::NumWorkgroups;
  }

  void assign(ValueId pointer, bool valueVaries, bool replaces) {
    while (module_[pointer].op == Op::Let) pointer = module_[pointer].operands[0];
    if (valueVaries || split()) {
      now_.set(numberOf(ir::rootOf(module_, pointer)), true);
    } else if (replaces && pointer == ir::rootOf(module_, pointer)) {
      now_.set(numberOf(pointer), false);
    }
  }

  void jump(Landing& landing) {
    if (!landing.split) landing.split = split();
    landing.variables.join(std::exchange(now_, {}));
  }

  bool call(const ir::Instruction& instruction) {
    const auto isLocal = [&](ValueId argument) {
      const ir::Type& type = module_.typeOf(argument);
      return type.kind == ir::TypeKind::Pointer && type.space == ir::AddressSpace::Function;
    };
    const auto& arguments = instruction.operands;
    Variance variance;
    for (const ValueId argument : arguments)
      variance.insert(variance.end(),
                      {varies(argument), isLocal(argument) && holdsVarying(argument)});
    variance.push_back(static_cast<bool>(split()));
    std::map<Variance, Variance>& known = outcomes_[instruction.callee()];
    Variance& outcome = known[variance];
    if (known.size() > limits::kArgumentMixes) {
      throw module_.sources.error(
          instruction.span,
          fmt::format("'{}' is called with more than {} mixes of uniform and varying arguments",
                      module_[instruction.callee()].name, limits::kArgumentMixes));
    }
    if (outcome.empty()) {
      outcome = UniformityTracer(module_, outcomes_, split())
                    .run(module_[instruction.callee()], variance);
    }
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!isLocal(arguments[i]) || outcome[(2 * i) + 1] == variance[(2 * i) + 1]) continue;
      assign(arguments[i], outcome[(2 * i) + 1], true);
    }
    return outcome.back();
  }

  bool branch(ValueId id, bool conditionVaries) {
    const bool isSwitch = module_[id].op == Op::Switch;
    const ValueId outerSplit = std::exchange(split_, conditionVaries ? id : split_);
    const Landing outerBreaks = isSwitch ? std::exchange(breaks_, {{}, breaks_.split}) : Landing{};
    const Variables before = now_;
    const auto splits = [&] { return std::tie(continues_.split, breaks_.split, returns_.split); };
    const std::tuple<ValueId, ValueId, ValueId> splitsBefore = splits();
    auto [continued, broke, returned] = splitsBefore;
    Variables after;
    bool resultVaries = conditionVaries;
    for (const ir::BlockId block : module_[id].blocks) {
      // A jump out of one arm takes no invocation from another.
      now_ = before;
      splits() = splitsBefore;
      resultVaries = trace(block) || resultVaries;
      after.join(now_);
      if (continues_.split) continued = continues_.split;
      if (breaks_.split) broke = breaks_.split;
      if (returns_.split) returned = returns_.split;
    }
    splits() = std::tie(continued, broke, returned);
    if (isSwitch) after.join(std::exchange(breaks_, outerBreaks).variables);
    now_ = std::move(after);
    split_ = outerSplit;
    return resultVaries;
  }

  void loop(ValueId id) {
    const auto& blocks = module_[id].blocks;
    trace(blocks[ir::kSetup]);
    const ValueId outerSplit = std::exchange(split_, split());
    const Landing outerContinues = std::exchange(continues_, {});
    const Landing outerBreaks = std::exchange(breaks_, {});
    // What an earlier visit found still holds, so nested loops take no more than a round each.
    Landing& top = loopTops_[id];
    top.variables.join(now_);
    for (Landing last; last != top;) {
      last = top;
      now_ = top.variables;
      breaks_.split = top.split;
      mayLeave(id, blocks[ir::kTest]);
      trace(blocks[ir::kBody]);
      now_.join(std::exchange(continues_, {}).variables);
      mayLeave(id, blocks[ir::kStep]);
      top.variables.join(now_);
      if (now_.isReached && !top.split) top.split = breaks_.split ? breaks_.split : returns_.split;
    }
    now_ = std::exchange(breaks_, outerBreaks).variables;
    continues_ = outerContinues;
    split_ = outerSplit;
  }

  void mayLeave(ValueId loop, ir::BlockId block) {
    if (trace(block) && !breaks_.split) breaks_.split = loop;
    const std::vector<ValueId>& list = module_[block].instructions;
    if (!list.empty() && module_[list.back()].op == Op::Yield) breaks_.variables.join(now_);
  }

  const ir::Module& module_;
  Outcomes& outcomes_;
  ValueId split_;  ///< The nearest branch around this point whose condition varies.
  Variables now_{.isReached = true};
  Landing breaks_;
  Landing continues_;
  Landing returns_;
  std::map<ValueId, Landing> loopTops_;
  std::unordered_set<ValueId> varying_;
  std::unordered_map<ValueId, size_t> numbers_;
  bool resultVaries_ = false;
};

}  // namespace

void checkBarriers(const ir::Module& module, const ir::EntryPoint& entry) {
  if (entry.stage != ir::Stage::Compute) return;
  bool hasBarrier = false;
  ir::walkReachable(module, entry.function, [&](ValueId id) {
    hasBarrier = hasBarrier || ir::has(module[id].op, ir::kComputeOnly);
  });
  Outcomes outcomes;
  if (hasBarrier) UniformityTracer(module, outcomes, {}).run(module[entry.function], {false});
}

}  // namespace matiz::wgsl::reading
