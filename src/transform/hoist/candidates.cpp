#include "transform/hoist/candidates.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

#include "analysis/effects.hpp"
#include "analysis/op_cost.hpp"

namespace matiz::transform::hoist {
namespace {

using namespace ir;
using analysis::Fact;
using analysis::Frequency;

constexpr uint32_t kLongestLoop = 4096;
constexpr double kOperationsARead = 10;
/// More new parameters than this on the way to one site would spoil the code.
constexpr uint32_t kDeepestFeed = 3;

class CandidateFinder {
 public:
  CandidateFinder(const Module& module, const EntryPoint& fragment,
                  const analysis::Frequencies& frequencies, const PlanOptions& options)
      : module_(module),
        frequencies_(frequencies),
        options_(options),
        live_(analysis::liveSlice(module, fragment)),
        outerLoops_(frequencies.activations().size()) {
    found_.calls.resize(outerLoops_.size());
    for (size_t i = 0; i < outerLoops_.size(); ++i) {
      if (i != 0 && !found_.calls[i].call) continue;
      std::vector<ValueId> loops = outerLoops_[i];
      visit(i, module[functionOf(i)].body, loops, 1);
    }
    for (const auto& [id, instances] : instances_) addSite(id, instances);
    found_.numbers = numbers_.size();
  }

  Candidates take() && { return std::move(found_); }

 private:
  /// An instance of a site, seen from an activation on its chain of calls.
  struct Need {
    size_t activation;
    Instance instance;
    Fact fact;
    ValueId loop;  ///< The innermost that it changes with.
  };

  FunctionId functionOf(size_t activation) const {
    return frequencies_.activations()[activation].function;
  }
  Fact factOf(size_t activation, ValueId id) const {
    return frequencies_.of(frequencies_.activations()[activation], id);
  }

  bool canMove(const Fact& fact) const {
    return fact.isUniform() || (fact.frequency == Frequency::Affine && options_.movesAffine);
  }

  uint32_t roundsOf(ValueId loop) {
    const auto [known, isNew] = rounds_.try_emplace(loop);
    if (isNew) {
      known->second =
          analysis::countedRounds(module_, loop, kLongestLoop).value_or(analysis::kGuessedRounds);
    }
    return known->second;
  }

  double operationsOf(size_t activation, ValueId id) const {
    const analysis::OpCost cost = analysis::costOf(module_, id);
    // A driver multiplies by the reciprocal of a constant.
    if (module_[id].op == Op::Divide &&
        factOf(activation, module_[id].operands[1]).frequency == Frequency::Constant) {
      return module_.typeOf(id).width;
    }
    return cost.operations + (kOperationsARead * cost.reads);
  }

  void visit(size_t activation, BlockId block, std::vector<ValueId>& loops, double share) {
    const auto& callees = frequencies_.activations()[activation].callees;
    for (const ValueId id : module_[block].instructions) {
      if (!live_.contains(id)) continue;
      const Instruction& instruction = module_[id];
      if (const auto callee = callees.find(id); callee != callees.end()) {
        found_.calls[callee->second] = {activation, id};
        outerLoops_[callee->second] = loops;
      }
      addWork(activation, id, loops, share);
      for (size_t i = 0; i < instruction.blocks.size(); ++i) {
        const bool repeats = instruction.op == Op::Loop && i != kSetup;
        if (repeats) loops.push_back(id);
        visit(activation, instruction.blocks[i], loops,
              instruction.op == Op::Loop ? share : share / 2);
        if (repeats) loops.pop_back();
      }
    }
  }

  void addWork(size_t activation, ValueId id, const std::vector<ValueId>& loops, double share) {
    const Fact fact = factOf(activation, id);
    Need need{activation, {activation, id}, fact};
    double operations = operationsOf(activation, id);
    for (size_t i = 0; i < loops.size(); ++i) {
      if (fact.frequency != Frequency::Varying && (i >= 32 || (fact.loops >> i & 1) == 0)) continue;
      operations *= roundsOf(loops[i]);
      need.loop = loops[i];
    }
    if (canMove(frequencies_.of(id))) instances_[id].push_back(need);
    if (fact.frequency == Frequency::Varying) {
      found_.otherOperations += operations * share;
    } else if (fact.frequency != Frequency::Constant && operations > 0) {
      const size_t number = numbers_.try_emplace(fact.number, numbers_.size()).first->second;
      found_.calls[activation].work.push_back({id, number, operations});
    }
  }

  /// Whether `id` only picks from a uniform, a varying or a parameter.
  bool isPicked(ValueId id) const {
    for (;; id = module_[id].operands[0]) {
      const Instruction& step = module_[id];
      if (step.op == Op::Global) return module_[step.global()].space != AddressSpace::Private;
      if (step.op == Op::Parameter) return module_.typeOf(id).kind != TypeKind::Pointer;
      const bool picks = step.op == Op::Load || step.op == Op::Swizzle || step.op == Op::Member ||
                         (step.op == Op::Index && module_.asConstant(step.operands[1]) != nullptr);
      if (!picks) return false;
    }
  }

  void addSite(ValueId id, const std::vector<Need>& needs) {
    const Type& type = module_.typeOf(id);
    const bool isFloats = (type.isScalarOrVector() || type.kind == TypeKind::Matrix) &&
                          type.scalar == ScalarKind::Float;
    if ((!isFloats && module_[id].type != kBool) || module_[id].op == Op::Let ||
        frequencies_.of(id).frequency == Frequency::Constant || isPicked(id) ||
        analysis::hasEffects(module_, id) || !options_.canReplace(id)) {
      return;
    }
    if (std::optional<Feed> feed = feedFor(needs, 0))
      found_.sites.push_back({id, std::move(*feed)});
  }

  /// The loops that `need` changes with, among those of its activation's own function.
  uint32_t ownLoops(const Need& need) const {
    const size_t outer = outerLoops_[need.activation].size();
    return outer < 32 ? need.fact.loops >> outer : 0;
  }

  std::optional<Feed> feedFor(const std::vector<Need>& needs, uint32_t depth) {
    const Need& first = needs.front();
    const bool isOneValue = std::ranges::all_of(needs, [&](const Need& need) {
      return need.fact.number == first.fact.number &&
             (need.fact.loops == 0 ||
              (std::has_single_bit(need.fact.loops) && ownLoops(need) != 0));
    });
    if (isOneValue) return valueFor(needs);

    Feed feed{.function = functionOf(first.activation)};
    if (first.activation == 0 || depth == kDeepestFeed ||
        !options_.canAddParameter(feed.function)) {
      return std::nullopt;
    }
    std::map<ValueId, std::vector<Need>> byCall;
    for (Need need : needs) {
      if (ownLoops(need) != 0) return std::nullopt;
      const CallWork& call = found_.calls[need.activation];
      need.activation = call.caller;
      byCall[call.call].push_back(need);
    }
    for (const auto& [call, ofCall] : byCall) {
      std::optional<Feed> argument = feedFor(ofCall, depth + 1);
      if (!argument) return std::nullopt;
      feed.calls.push_back(call);
      feed.arguments.push_back(std::move(*argument));
    }
    return feed;
  }

  /// The vertex stage must be able to run all the rounds by itself.
  std::optional<analysis::EvenCounter> counterFor(const Need& need) const {
    const auto counter = analysis::evenCounter(module_, need.loop, 4 * options_.freeVaryings);
    if (!counter || !options_.makesTables || counter->rounds == 0) return std::nullopt;
    const BlockId test = module_[need.loop].blocks[kTest];
    const Fact condition = factOf(need.activation, module_.yieldOf(test));
    const bool isInTest = std::ranges::count(module_[test].instructions, need.instance.id) != 0;
    if (isInTest || !condition.isUniform() || condition.loops != need.fact.loops)
      return std::nullopt;
    return counter;
  }

  std::optional<Feed> valueFor(const std::vector<Need>& needs) {
    const Need& first = needs.front();
    Value value{module_[first.instance.id].type};
    if (first.fact.frequency == Frequency::Affine) {
      value.interpolation = first.fact.interpolation;
      value.sampling = first.fact.sampling;
    }
    if (first.fact.loops != 0) {
      value.counter = counterFor(first);
      if (!value.counter) return std::nullopt;
    }
    if (module_.types.scalarCount(value.type) * value.elements() > 4 * options_.freeVaryings) {
      return std::nullopt;
    }
    const auto [known, isNew] =
        values_.try_emplace({first.fact.number, value.type}, found_.values.size());
    if (isNew) found_.values.push_back(value);
    return Feed{known->second, instancesOf(needs)};
  }

  static std::vector<Instance> instancesOf(const std::vector<Need>& needs) {
    std::vector<Instance> instances(needs.size());
    std::ranges::transform(needs, instances.begin(), &Need::instance);
    return instances;
  }

  const Module& module_;
  const analysis::Frequencies& frequencies_;
  const PlanOptions& options_;
  analysis::Slice live_;
  std::vector<std::vector<ValueId>> outerLoops_;  ///< By activation: those around its call.
  std::map<ValueId, std::vector<Need>> instances_;
  std::unordered_map<uint64_t, size_t> numbers_;
  std::map<std::pair<uint64_t, TypeId>, size_t> values_;
  std::unordered_map<ValueId, uint32_t> rounds_;
  Candidates found_;
};

}  // namespace

Candidates findCandidates(const Module& module, const EntryPoint& fragment,
                          const analysis::Frequencies& frequencies, const PlanOptions& options) {
  return CandidateFinder(module, fragment, frequencies, options).take();
}

}  // namespace matiz::transform::hoist
