#include "analysis/frequency.hpp"

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <utility>

#include "analysis/frequency_rules.hpp"
#include "analysis/loop_bounds.hpp"
#include "base/shared_map.hpp"
#include "ir/walk.hpp"

namespace matiz::analysis {
namespace {

using namespace ir;

/// Past this many instructions, calls are not entered and loops get one pessimistic round.
constexpr uint64_t kMostVisits = 2'000'000;
constexpr uint32_t kLoopBits = 32;
constexpr uint32_t kLongestCountedLoop = 4096;

/// What the variables in scope hold, by their declaration. Each branch, loop and call copies it.
using Contents = SharedMap<ValueId, Facts>;

/// What a pointer into a variable reaches.
struct Pointee {
  ValueId variable;
  std::optional<uint32_t> part;
  /// Of the steps past `part`, or from the variable itself where the first is not constant.
  std::optional<Fact> rest;
};

/// A place where ways meet: what they bring, and what decided among them.
struct Junction {
  ValueId owner;
  size_t outerConditions = 0;
  std::optional<Contents> contents;
  std::optional<Facts> result;
  Fact chooser;
};

/// Runs the stage on Facts instead of numbers.
class Interpreter {
 public:
  Interpreter(const Module& module, const EntryPoint& entry, const FrequencyOptions& options)
      : module_(module), entry_(entry), options_(options) {}

  void run() {
    Scope outside;
    scope_ = root_ = &outside;
    contents_.emplace();
    visit(module_.root);
    for (const auto& [id, facts] : outside.values) outsideFunctions.emplace(id, facts.whole);
    activations.push_back({entry_.function});
    Scope first;
    enter(first, {});
    scope_ = root_ = nullptr;
  }

  std::vector<Activation> activations;
  std::unordered_map<ValueId, Fact> outsideFunctions;
  std::unordered_set<FunctionId> skipped;

 private:
  struct Scope {
    size_t activation = 0;
    std::unordered_map<ValueId, Facts> values;
    std::unordered_map<ValueId, Pointee> pointers;
    bool isUniform = true;
    Junction* returnTo = nullptr;
    Junction* breakTo = nullptr;
    Junction* continueTo = nullptr;
    Junction* yieldTo = nullptr;
  };

  const Facts& valueOf(ValueId id) {
    if (const auto own = scope_->values.find(id); own != scope_->values.end()) return own->second;
    return root_->values.try_emplace(id, Facts{sourceFact(Frequency::Constant, id)}).first->second;
  }

  const Pointee* pointeeOf(ValueId id) const {
    for (const Scope* scope : {scope_, root_}) {
      const auto found = scope->pointers.find(id);
      if (found != scope->pointers.end()) return &found->second;
    }
    return nullptr;
  }

  void define(ValueId id, Facts facts) {
    const Fact& fact = facts.whole;
    scope_->isUniform = scope_->isUniform && fact.isUniform();
    if (fact.isUniform()) uniformTrace_ = mixNumbers(uniformTrace_, fact.number);
    if (fact.steadiest != Frequency::Varying) trace_ = mixNumbers(trace_, fact.number);
    scope_->values.insert_or_assign(id, std::move(facts));
  }

  void visit(BlockId block) {
    for (const ValueId id : module_[block].instructions) {
      if (!contents_) return;
      ++visits_;
      visit(id, module_[id]);
    }
  }

  void visit(ValueId id, const Instruction& instruction) {
    const Pointee* pointee =
        instruction.operands.empty() ? nullptr : pointeeOf(instruction.operands[0]);
    if (pointee != nullptr && module_.typeOf(pointee->variable).space == AddressSpace::Output) {
      scope_->isUniform = false;
    }
    switch (instruction.op) {
      case Op::Global: return visitGlobal(id, module_[instruction.global()]);
      case Op::Override: return define(id, {sourceFact(Frequency::Constant, id)});
      case Op::Variable: return declare(id);
      case Op::Call: return visitCall(id);
      case Op::If:
      case Op::Switch: return visitBranch(id);
      case Op::Loop: return visitLoop(id);
      case Op::Yield: return visitYield(id);
      case Op::Break: return jump(*scope_->breakTo);
      case Op::Continue: return jump(*scope_->continueTo);
      case Op::Return: return jump(*scope_->returnTo, instruction.operands);
      default: break;
    }
    if (pointee == nullptr) {
      std::vector<const Facts*> operands;
      operands.reserve(instruction.operands.size());
      for (const ValueId operand : instruction.operands) operands.push_back(&valueOf(operand));
      define(id, resultOf(module_, id, operands));
    } else if (instruction.op == Op::Load) {
      define(id, load(*pointee, id));
    } else if (instruction.op == Op::Store) {
      store(*pointee, valueOf(instruction.operands[1]), instruction.swizzle(), id);
    } else {
      scope_->pointers.insert_or_assign(id, narrowed(*pointee, id));
    }
  }

  void visitGlobal(ValueId id, const Global& global) {
    if (global.space == AddressSpace::Private || global.space == AddressSpace::Output) {
      return declare(id);
    }
    if (global.space == AddressSpace::Input) return define(id, inputFacts(id, global));
    const bool isHandle = global.space == AddressSpace::Handle;
    const Access access = isHandle ? module_[global.type].texture.access : global.access;
    const bool isFixed = global.space == AddressSpace::Uniform ||
                         (global.space != AddressSpace::Workgroup && access == Access::Read);
    define(id, {sourceFact(isFixed ? Frequency::Uniform : Frequency::Varying, id)});
  }

  Facts inputFacts(ValueId id, const Global& global) const {
    const StageIo& io = global.io;
    Facts varying{sourceFact(Frequency::Varying, id)};
    if (io.builtin == BuiltinValue::NumWorkgroups) return {sourceFact(Frequency::Uniform, id)};
    Facts affine{sourceFact(Frequency::Affine, id)};
    if (io.builtin == BuiltinValue::FragCoord && options_.hasConstantW) {
      return Facts::ofParts({affine.part(0), affine.part(1), varying.part(2), varying.part(3)}, id);
    }
    if (entry_.stage != Stage::Fragment || io.builtin != BuiltinValue::None ||
        io.interpolation == Interpolation::Flat) {
      return varying;
    }
    affine.whole.interpolation = io.interpolation;
    affine.whole.sampling = io.sampling;
    return affine;
  }

  void declare(ValueId id) {
    const Operands& initial = module_[id].operands;
    scope_->pointers.insert_or_assign(id, Pointee{id});
    const Facts zero{{.number = module_[id].type.index}};
    contents_->set(id, initial.empty() ? zero : valueOf(initial[0]));
  }

  uint32_t partsOf(const Pointee& pointee) const {
    return trackedParts(module_[module_.typeOf(pointee.variable).element]);
  }

  Pointee narrowed(Pointee pointee, ValueId id) {
    const Instruction& step = module_[id];
    if (step.op == Op::Let) return pointee;
    const Constant* literal = step.op == Op::Index ? module_.asConstant(step.operands[1]) : nullptr;
    const uint64_t index = literal != nullptr ? literal->scalars[0].bits : step.immediate;
    const bool isKnown = step.op == Op::Member || literal != nullptr;
    if (isKnown && !pointee.part && !pointee.rest && index < partsOf(pointee)) {
      pointee.part = static_cast<uint32_t>(index);
    } else {
      const Fact next = isKnown ? Fact{.number = index} : valueOf(step.operands[1]).whole;
      pointee.rest = sumOf(pointee.rest.value_or(Fact{}), next, id);
    }
    return pointee;
  }

  static const Facts& heldIn(const Contents& contents, ValueId variable) {
    static const Facts kNothing;
    const Facts* held = contents.find(variable);
    return held != nullptr ? *held : kNothing;
  }

  Facts load(const Pointee& pointee, ValueId id) {
    const Facts& held = heldIn(*contents_, pointee.variable);
    if (!pointee.part && !pointee.rest) return held;
    const Fact fact = pointee.part ? held.part(*pointee.part) : held.whole;
    return {pointee.rest ? chosenBy(fact, *pointee.rest, id) : fact};
  }

  void store(const Pointee& pointee, const Facts& value, Swizzle components, ValueId id) {
    const Facts& held = heldIn(*contents_, pointee.variable);
    const auto partlyOverwritten = [&](const Fact& before) {
      const Fact where = sumOf(pointee.rest.value_or(Fact{}), {.number = components.pack()}, id);
      return chosenBy(sumOf(before, value.whole, id), where, id);
    };
    if (!pointee.part && (pointee.rest || components.empty())) {
      return contents_->set(pointee.variable,
                            pointee.rest ? Facts{partlyOverwritten(held.whole)} : value);
    }
    std::vector<Fact> parts = held.split(partsOf(pointee));
    if (pointee.part) {
      Fact& part = parts[*pointee.part];
      part = pointee.rest || !components.empty() ? partlyOverwritten(part) : value.whole;
    } else {
      for (uint32_t i = 0; i < components.size(); ++i) {
        parts[components[i]] = components.size() == 1 ? value.whole : value.part(i);
      }
    }
    contents_->set(pointee.variable, Facts::ofParts(std::move(parts), id));
  }

  Junction junctionAt(ValueId owner) const { return {owner, conditions_.size()}; }

  /// Takes the current way to `junction`, and ends it.
  void jump(Junction& junction, std::span<const ValueId> results = {}) {
    if (!contents_) return;
    const ValueId at = junction.owner;
    for (size_t i = junction.outerConditions; i < conditions_.size(); ++i) {
      junction.chooser = sumOf(junction.chooser, conditions_[i], at);
    }
    for (const ValueId result : results) {
      const Facts& value = valueOf(result);
      junction.result = eitherOf(junction.result.value_or(value), value, junction.chooser, at);
    }
    if (!junction.contents) {
      junction.contents = std::move(contents_);
    } else {
      for (const ValueId variable : junction.contents->keysApartFrom(*contents_)) {
        const Facts& held = heldIn(*junction.contents, variable);
        const Facts* other = contents_->find(variable);
        if (other == nullptr || *other == held) continue;
        junction.contents->set(variable, eitherOf(held, *other, junction.chooser, at));
      }
    }
    contents_.reset();
  }

  void pushCondition(ValueId condition, ValueId at) {
    conditions_.push_back(chosenBy({}, valueOf(condition).whole, at));
    if (valueOf(condition).whole.frequency == Frequency::Varying) {
      conditions_.back().cause = valueOf(condition).whole.cause;
    }
  }

  void visitYield(ValueId id) {
    if (scope_->yieldTo != nullptr) return jump(*scope_->yieldTo, module_[id].operands);
    const std::optional<Contents> staying = contents_;
    pushCondition(module_[id].operands[0], scope_->breakTo->owner);
    jump(*scope_->breakTo);
    conditions_.pop_back();
    contents_ = staying;
  }

  void visitBranch(ValueId id) {
    const Instruction& branch = module_[id];
    Junction end = junctionAt(id);
    Junction* const outerBreak = scope_->breakTo;
    Junction* const outerYield = std::exchange(scope_->yieldTo, &end);
    if (branch.op == Op::Switch) scope_->breakTo = &end;
    pushCondition(branch.operands[0], id);
    const std::optional<Contents> before = contents_;
    for (const BlockId arm : branch.blocks) {
      contents_ = before;
      visit(arm);
      jump(end);
    }
    define(id, end.result.value_or(Facts{conditions_.back()}));
    conditions_.pop_back();
    scope_->breakTo = outerBreak;
    scope_->yieldTo = outerYield;
    contents_ = std::move(end.contents);
  }

  /// One round from `contents_`, which it leaves as the next round finds them.
  Junction runRound(ValueId id) {
    const std::vector<BlockId>& blocks = module_[id].blocks;
    Junction end = junctionAt(id);
    Junction step = junctionAt(id);
    Junction* const outerBreak = std::exchange(scope_->breakTo, &end);
    Junction* const outerContinue = std::exchange(scope_->continueTo, &step);
    Junction* const outerYield = std::exchange(scope_->yieldTo, nullptr);
    visit(blocks[kTest]);
    visit(blocks[kBody]);
    jump(step);
    contents_ = std::move(step.contents);
    visit(blocks[kStep]);
    scope_->breakTo = outerBreak;
    scope_->continueTo = outerContinue;
    scope_->yieldTo = outerYield;
    return end;
  }

  /// What tells one run of a loop from another: all that its first round computed.
  struct LoopRun {
    ValueId id;
    uint32_t bit = 0;
    uint64_t uniformTrace = 0;
    uint64_t trace = 0;
  };

  /// What a variable holds as any round begins, if it held `head` and then `next`.
  static Fact overRounds(const Fact& head, const Fact& next, uint64_t name, const LoopRun& run) {
    if (head == next) return head;
    Fact fact = sumOf(head, next, run.id);
    if (run.bit == 0) fact = chosenBy(fact, sourceFact(Frequency::Varying, run.id), run.id);
    fact.loops |= run.bit;
    fact.number = mixNumbers(name, fact.isUniform() ? run.uniformTrace : run.trace);
    return fact;
  }

  /// Widens `head` by `contents_`, and says whether that changed it.
  bool widen(Contents& head, const Contents& first, const LoopRun& run) const {
    bool changed = false;
    for (const ValueId variable : head.keysApartFrom(*contents_)) {
      const Facts& held = heldIn(head, variable);
      const Facts& next = heldIn(*contents_, variable);
      if (held == next || held.whole.steadiest == Frequency::Varying) continue;
      const uint64_t name = mixNumbers(mixNumbers(run.id.index, variable.index),
                                       heldIn(first, variable).whole.number);
      Facts widened{overRounds(held.whole, next.whole, name, run)};
      // Parts stay apart only in a Varying whole, which keeps the widening monotonic.
      std::vector<Fact> parts(std::max(held.parts.size(), next.parts.size()));
      for (uint32_t i = 0; i < parts.size(); ++i) {
        parts[i] = overRounds(held.part(i), next.part(i), mixNumbers(name, i), run);
      }
      if (widened.whole.frequency == Frequency::Varying && !parts.empty()) {
        widened = Facts::ofParts(std::move(parts), run.id);
      }
      changed = changed || !isAsFrequent(held, widened);
      head.set(variable, std::move(widened));
    }
    return changed;
  }

  static bool isAsFrequent(const Facts& first, const Facts& second) {
    const auto same = [](const Fact& a, const Fact& b) {
      return a.frequency == b.frequency &&
             (a.frequency == Frequency::Varying || a.loops == b.loops);
    };
    return same(first.whole, second.whole) && std::ranges::equal(first.parts, second.parts, same);
  }

  void visitLoop(ValueId id) {
    visit(module_[id].blocks[kSetup]);
    LoopRun run{id, depth_ < kLoopBits ? 1U << depth_ : 0};
    const Contents first = *contents_;
    Contents head = first;
    if (visits_ > kMostVisits) forget(head, id);
    const uint64_t outerUniformTrace = std::exchange(uniformTrace_, 0);
    const uint64_t outerTrace = std::exchange(trace_, 0);
    ++depth_;
    contents_ = head;
    Junction end = runRound(id);
    run.uniformTrace = uniformTrace_;
    run.trace = trace_;
    while (contents_ && widen(head, first, run)) {
      contents_ = head;
      end = runRound(id);
    }
    --depth_;
    uniformTrace_ = mixNumbers(outerUniformTrace, run.uniformTrace);
    trace_ = mixNumbers(outerTrace, run.trace);

    Fact exit = end.chooser;
    if (mayEndByReturn(id)) exit = chosenBy(exit, sourceFact(Frequency::Varying, id), id);
    exit.loops &= ~run.bit;
    define(id, {exit});
    contents_ = std::move(end.contents);
    if (!contents_) return;
    for (const ValueId variable : contents_->keysApartFrom(first)) {
      const Facts* before = first.find(variable);
      if (before == nullptr) continue;
      Facts held = eitherOf(heldIn(*contents_, variable), *before, exit, id);
      leaveLoops(held, exit, run.bit, id);
      if (held != heldIn(*contents_, variable)) contents_->set(variable, std::move(held));
    }
  }

  /// Such a loop has no length of its own.
  bool mayEndByReturn(ValueId loop) {
    const auto [known, isNew] = endsByReturn_.try_emplace(loop, false);
    bool& answer = known->second;
    if (!isNew) return answer;
    walk(module_, module_[loop].blocks[kBody],
         [&](ValueId id) { answer = answer || module_[id].op == Op::Return; });
    answer = answer && !countedRounds(module_, loop, kLongestCountedLoop);
    return answer;
  }

  /// What changes with the rounds of `loops` keeps its value of the round that `exit` chooses.
  static void leaveLoops(Facts& held, const Fact& exit, uint32_t loops, ValueId at) {
    const auto leave = [&](Fact& fact) {
      if ((fact.loops & loops) == 0) return;
      fact = chosenBy(fact, exit, at);
      fact.loops &= ~loops;
    };
    for (Fact& part : held.parts) leave(part);
    leave(held.whole);
    if (!held.parts.empty()) held = Facts::ofParts(held.parts, at);
  }

  static void forget(Contents& contents, ValueId cause) {
    for (const ValueId variable : contents.keys()) {
      contents.set(variable, {sourceFact(Frequency::Varying, cause)});
    }
  }

  void visitCall(ValueId id) {
    const Instruction& call = module_[id];
    if (visits_ > kMostVisits || scope_ == root_) {
      skipped.insert(call.callee());
      if (scope_ != root_) activations[scope_->activation].callees.erase(id);
      forget(*contents_, id);
      return define(id, {sourceFact(Frequency::Varying, id)});
    }
    const auto [known, isNew] =
        activations[scope_->activation].callees.try_emplace(id, activations.size());
    Scope callee{.activation = known->second};
    if (isNew) activations.push_back({call.callee()});
    const std::vector<ValueId>& parameters = module_[call.callee()].parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (const Pointee* pointee = pointeeOf(call.operands[i])) {
        callee.pointers.emplace(parameters[i], *pointee);
      } else {
        const Facts& argument = callee.values[parameters[i]] = valueOf(call.operands[i]);
        callee.isUniform = callee.isUniform && argument.whole.isUniform();
      }
    }
    Facts result = enter(callee, id);
    scope_->isUniform = scope_->isUniform && callee.isUniform;
    define(id, std::move(result));
  }

  Facts enter(Scope& callee, ValueId call) {
    const Function& function = module_[activations[callee.activation].function];
    const Contents before = *contents_;
    Junction end = junctionAt(call);
    callee.returnTo = &end;
    // Only a function that is uniform throughout can be trusted to return early in step.
    if (!activations[callee.activation].facts.empty() &&
        !activations[callee.activation].isUniform) {
      end.chooser = sourceFact(Frequency::Varying, call);
    }
    Scope* const caller = std::exchange(scope_, &callee);
    visit(function.body);
    const bool mustRepeat = !callee.isUniform && end.chooser.isUniform() && end.contents &&
                            (contents_ || end.chooser != Fact{});
    if (mustRepeat) {
      end = junctionAt(call);
      end.chooser = sourceFact(Frequency::Varying, call);
      contents_ = before;
      visit(function.body);
    }
    jump(end);
    scope_ = caller;

    Activation& activation = activations[callee.activation];
    activation.isUniform = callee.isUniform;
    for (const auto& [id, facts] : callee.values) activation.facts[id] = facts.whole;
    Facts result = end.result.value_or(Facts{});
    // A Return may have left loops of the callee.
    const uint32_t inner = depth_ < kLoopBits ? UINT32_MAX << depth_ : 0;
    if (end.contents) {
      contents_ = before;
      for (const ValueId variable : before.keysApartFrom(*end.contents)) {
        Facts held = heldIn(*end.contents, variable);
        leaveLoops(held, end.chooser, inner, call);
        if (held != heldIn(before, variable)) contents_->set(variable, std::move(held));
      }
    }
    leaveLoops(result, end.chooser, inner, call);
    return result;
  }

  const Module& module_;
  const EntryPoint& entry_;
  const FrequencyOptions& options_;
  Scope* root_ = nullptr;
  Scope* scope_ = nullptr;
  std::optional<Contents> contents_;  ///< None where no way leads.
  std::vector<Fact> conditions_;      ///< Of the branches around the current instruction.
  uint32_t depth_ = 0;
  uint64_t uniformTrace_ = 0;
  uint64_t trace_ = 0;
  uint64_t visits_ = 0;
  std::unordered_map<ValueId, bool> endsByReturn_;
};

}  // namespace

Frequencies::Frequencies(const Module& module, const EntryPoint& entry,
                         const FrequencyOptions& options) {
  Interpreter interpreter(module, entry, options);
  interpreter.run();
  activations_ = std::move(interpreter.activations);
  overall_ = outsideFunctions_ = std::move(interpreter.outsideFunctions);
  for (const Activation& activation : activations_) {
    for (const auto& [id, fact] : activation.facts) {
      Fact& known = overall_.try_emplace(id, fact).first->second;
      if (fact.frequency > known.frequency) known = fact;
    }
  }
  for (const FunctionId function : interpreter.skipped) {
    walkReachable(module, function,
                  [&](ValueId id) { overall_[id] = sourceFact(Frequency::Varying, id); });
  }
}

Fact Frequencies::of(ValueId id) const {
  const auto found = overall_.find(id);
  return found != overall_.end() ? found->second : Fact{};
}

Fact Frequencies::of(const Activation& activation, ValueId id) const {
  if (const auto own = activation.facts.find(id); own != activation.facts.end()) return own->second;
  const auto outside = outsideFunctions_.find(id);
  return outside != outsideFunctions_.end() ? outside->second : Fact{};
}

}  // namespace matiz::analysis
