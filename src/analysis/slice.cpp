#include "analysis/slice.hpp"

#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "analysis/demand.hpp"
#include "analysis/effects.hpp"
#include "analysis/liveness.hpp"
#include "ir/walk.hpp"

namespace matiz::analysis {
namespace {

using namespace ir;

/// A slot of Liveness that is no variable: set where needed work lies ahead in this function.
constexpr size_t kWorkAhead = 0;

/// Backward liveness, repeated over all functions until nothing grows.
class Slicer {
 public:
  Slicer(const Module& module, FunctionId root, const SliceGoal& goal)
      : module_(module), goal_(goal), slice_(module), order_(reachableFunctions(module, root)) {
    assignSlots();
    for (const FunctionId function : order_) summarise(function);
    Summary& summary = summaries_.at(root);
    summary.isCalled = true;
    for (const GlobalId output : goal.outputs) {
      summary.atExit.set(slots_.at(module[output].value), kAllParts);
    }
  }

  Slice run() && {
    do {
      grew_ = false;
      for (auto function = order_.rbegin(); function != order_.rend(); ++function) {
        if (summaries_.at(*function).isCalled) sweep(*function);
      }
    } while (grew_);
    return std::move(slice_);
  }

 private:
  struct Summary {
    bool hasRoots = false;
    std::unordered_set<size_t> writtenGlobals;
    bool isCalled = false;
    Parts resultDemand = 0;
    Liveness atExit;
    Liveness atEntry;
  };

  /// Where a jump goes: the instruction that owns it, and what is live there.
  struct Target {
    ValueId owner;
    const Liveness* live = nullptr;
  };

  struct Context {
    const Summary* function;
    Target breakTo;
    Target continueTo;
    Parts yieldDemand = 0;
  };

  /// The parts of a tracked variable that a pointer reaches.
  struct Place {
    size_t slot;
    Parts parts;
    bool isWhole;
    bool isExact;  ///< A store through the pointer overwrites all of `parts`.
  };

  void assignSlots() {
    const auto track = [&](ValueId id) { slots_.emplace(id, slots_.size() + 1); };
    for (const Global& global : module_.globals) {
      if (global.space == AddressSpace::Private || global.space == AddressSpace::Output) {
        track(global.value);
      }
    }
    globalSlotEnd_ = slots_.size() + 1;
    for (const FunctionId function : order_) {
      for (const ValueId parameter : module_[function].parameters) {
        if (module_.typeOf(parameter).kind == TypeKind::Pointer) track(parameter);
      }
      walk(module_, module_[function].body, [&](ValueId id) {
        if (module_[id].op == Op::Variable) track(id);
      });
    }
  }

  void summarise(FunctionId function) {
    Summary& summary = summaries_[function];
    walk(module_, module_[function].body, [&](ValueId id) {
      const Instruction& instruction = module_[id];
      summary.hasRoots = summary.hasRoots || goal_.isRoot(id);
      if (instruction.op == Op::Call) {
        const Summary& callee = summaries_.at(instruction.callee());
        summary.hasRoots = summary.hasRoots || callee.hasRoots;
        summary.writtenGlobals.insert(callee.writtenGlobals.begin(), callee.writtenGlobals.end());
      }
      if (!has(instruction.op, kWrites)) return;
      for (const ValueId operand : instruction.operands) {
        const std::optional<Place> place = placeOf(operand);
        if (place && place->slot < globalSlotEnd_) summary.writtenGlobals.insert(place->slot);
      }
    });
  }

  std::optional<Place> placeOf(ValueId pointer) const {
    if (module_.typeOf(pointer).kind != TypeKind::Pointer) return std::nullopt;
    const ValueId root = rootOf(module_, pointer);
    const auto slot = slots_.find(root);
    if (slot == slots_.end()) return std::nullopt;
    if (pointer == root) return Place{slot->second, kAllParts, true, true};

    ValueId first = pointer;
    while (module_[first].operands[0] != root) first = module_[first].operands[0];
    Parts parts = 0;
    demandOperands(module_, module_[first], kAllParts, [&](ValueId operand, Parts reached) {
      if (operand == root) parts = reached;
    });
    return Place{slot->second, parts, false, first == pointer && parts < partBit(7)};
  }

  void need(ValueId id) { grew_ = slice_.add(id, 0) || grew_; }

  void use(ValueId id, Parts parts = kAllParts) {
    if (parts != 0) grew_ = slice_.add(id, parts) || grew_;
  }

  void sweep(FunctionId function) {
    Summary& summary = summaries_.at(function);
    Liveness live = summary.atExit;
    visit(module_[function].body, {&summary}, live);
    grew_ = summary.atEntry.add(live) || grew_;
  }

  /// Takes `live` from the end of the block to its start. Returns whether anything in it is needed.
  bool visit(BlockId block, const Context& context, Liveness& live) {
    bool anyNeeded = false;
    const std::vector<ValueId>& list = module_[block].instructions;
    for (auto id = list.rbegin(); id != list.rend(); ++id) {
      if (goal_.isRoot(*id)) need(*id);
      visit(*id, context, live);
      if (slice_.contains(*id)) {
        anyNeeded = true;
        live.set(kWorkAhead, kAllParts);
      }
    }
    return anyNeeded;
  }

  void visit(ValueId id, const Context& context, Liveness& live) {
    const Instruction& instruction = module_[id];
    switch (instruction.op) {
      case Op::Variable: return visitVariable(id, live);
      case Op::Load: return visitLoad(id, live);
      case Op::Store: return visitStore(id, live);
      case Op::TextureStore: return visitTextureStore(id);
      case Op::Call: return visitCall(id, live);
      case Op::If:
      case Op::Switch: return visitBranch(id, context, live);
      case Op::Loop: return visitLoop(id, context, live);
      case Op::Break: return visitJump(id, context.breakTo, live);
      case Op::Continue: return visitJump(id, context.continueTo, live);
      case Op::Return: return visitReturn(id, *context.function, live);
      case Op::Yield: return use(instruction.operands[0], context.yieldDemand);
      default:
        if (!slice_.contains(id)) return;
        demandOperands(module_, instruction, goal_.isRoot(id) ? kAllParts : slice_.demand(id),
                       [&](ValueId operand, Parts parts) { use(operand, parts); });
    }
  }

  void visitVariable(ValueId id, Liveness& live) {
    const size_t slot = slots_.at(id);
    for (const ValueId initial : module_[id].operands) use(initial, live[slot]);
    live.set(slot, 0);
  }

  void visitLoad(ValueId id, Liveness& live) {
    if (!slice_.contains(id)) return;
    const ValueId pointer = module_[id].operands[0];
    use(pointer);
    if (const std::optional<Place> place = placeOf(pointer)) {
      live.add(place->slot, place->isWhole ? slice_.demand(id) : place->parts);
    }
  }

  void visitStore(ValueId id, Liveness& live) {
    const Instruction& store = module_[id];
    Parts valueDemand = goal_.isRoot(id) && !goal_.isAddressOnly(id) ? kAllParts : 0;
    if (const std::optional<Place> place = placeOf(store.operands[0])) {
      Parts parts = live[place->slot];
      valueDemand |= overwrite(*place, store.swizzle(), parts);
      live.set(place->slot, parts);
    }
    if (valueDemand != 0) need(id);
    if (!slice_.contains(id)) return;
    use(store.operands[0]);
    use(store.operands[1], valueDemand);
  }

  void visitTextureStore(ValueId id) {
    if (!slice_.contains(id)) return;
    const std::span operands(module_[id].operands);
    for (const ValueId operand : operands.first(operands.size() - 1)) use(operand);
    if (!goal_.isAddressOnly(id)) use(operands.back());
  }

  /// Clears what a store overwrites from `live`, and returns the parts of its value that matter.
  static Parts overwrite(const Place& place, Swizzle components, Parts& live) {
    if (!place.isWhole) {
      const bool matters = (live & place.parts) != 0;
      if (place.isExact && components.empty()) live &= ~place.parts;
      return matters ? kAllParts : 0;
    }
    if (components.empty()) return std::exchange(live, 0);
    Parts demand = 0;
    for (uint32_t i = 0; i < components.size(); ++i) {
      if ((live & partBit(components[i])) != 0) demand |= partBit(i);
      live &= ~partBit(components[i]);
    }
    return demand;
  }

  void visitCall(ValueId id, Liveness& live) {
    const Instruction& call = module_[id];
    const std::vector<ValueId>& parameters = module_[call.callee()].parameters;
    Summary& callee = summaries_.at(call.callee());

    Liveness atExit;
    for (const size_t slot : callee.writtenGlobals) atExit.set(slot, live[slot]);
    for (size_t i = 0; i < parameters.size(); ++i) {
      const std::optional<Place> place = placeOf(call.operands[i]);
      if (!place || (live[place->slot] & place->parts) == 0) continue;
      atExit.set(slots_.at(parameters[i]), place->isWhole ? live[place->slot] : kAllParts);
    }
    if (!atExit.empty() || callee.hasRoots) need(id);
    if (!slice_.contains(id)) return;

    // Sweeping now, and not only in the next round, keeps a long chain of calls to a few rounds.
    if (callee.atExit.add(atExit) || !callee.isCalled ||
        (slice_.demand(id) & ~callee.resultDemand) != 0) {
      callee.isCalled = grew_ = true;
      callee.resultDemand |= slice_.demand(id);
      sweep(call.callee());
    }

    for (const auto& [slot, parts] : callee.atEntry) {
      if (slot != kWorkAhead && slot < globalSlotEnd_) live.add(slot, parts);
    }
    for (size_t i = 0; i < parameters.size(); ++i) {
      const auto slot = slots_.find(parameters[i]);
      use(call.operands[i], slot != slots_.end() ? kAllParts : slice_.demand(parameters[i]));
      const std::optional<Place> place = placeOf(call.operands[i]);
      if (!place || callee.atEntry[slot->second] == 0) continue;
      live.add(place->slot, place->isWhole ? callee.atEntry[slot->second] : place->parts);
    }
  }

  void visitBranch(ValueId id, Context context, Liveness& live) {
    const Instruction& branch = module_[id];
    const Liveness after = std::exchange(live, {});
    if (branch.op == Op::Switch) context.breakTo = {id, &after};
    context.yieldDemand = slice_.demand(id);
    for (const BlockId block : branch.blocks) {
      Liveness arm = after;
      if (visit(block, context, arm)) need(id);
      live.add(arm);
    }
    if (slice_.contains(id)) use(branch.operands[0]);
  }

  void visitLoop(ValueId id, Context context, Liveness& live) {
    const std::vector<BlockId>& blocks = module_[id].blocks;
    const Liveness after = live;
    Liveness& atTest = loopHeads_[id];
    context.yieldDemand = slice_.contains(id) ? kAllParts : 0;
    const auto visitPart = [&](LoopBlock part) {
      if (visit(blocks[part], context, live)) need(id);
    };

    live.add(atTest);
    visitPart(kStep);
    const Liveness atStep = live;
    context.breakTo = {id, &after};
    context.continueTo = {id, &atStep};
    visitPart(kBody);
    live.add(after);
    visitPart(kTest);
    // A Return is a way out of the loop, and must stay if the loop does.
    if (slice_.contains(id)) live.set(kWorkAhead, kAllParts);
    grew_ = atTest.add(live) || grew_;
    visitPart(kSetup);
  }

  void visitJump(ValueId id, const Target& target, Liveness& live) {
    if (slice_.contains(target.owner)) need(id);
    live = *target.live;
  }

  void visitReturn(ValueId id, const Summary& function, Liveness& live) {
    if (live[kWorkAhead] != 0 || function.resultDemand != 0) need(id);
    for (const ValueId result : module_[id].operands) use(result, function.resultDemand);
    live = function.atExit;
  }

  const Module& module_;
  const SliceGoal& goal_;
  Slice slice_;
  std::vector<FunctionId> order_;
  std::unordered_map<ValueId, size_t> slots_;
  size_t globalSlotEnd_ = 0;
  std::unordered_map<FunctionId, Summary> summaries_;
  std::unordered_map<ValueId, Liveness> loopHeads_;
  bool grew_ = false;
};

}  // namespace

bool Slice::add(ValueId id, Parts demand) {
  Entry& known = entries_[id.index];
  const bool isNews = !known.needed || (demand & ~known.demand) != 0;
  known = {true, static_cast<Parts>(known.demand | demand)};
  return isNews;
}

Slice slice(const Module& module, FunctionId root, const SliceGoal& goal) {
  return Slicer(module, root, goal).run();
}

Slice liveSlice(const Module& module, const EntryPoint& entry) {
  return slice(module, entry.function,
               {entry.outputs, [&](ValueId id) { return hasOutsideEffect(module, id); }});
}

Slice steeringSlice(const Module& module, const EntryPoint& entry, const Slice& live) {
  const auto isRoot = [&](ValueId id) {
    return live.contains(id) && (readsMemory(module, id) || has(module[id].op, kControl));
  };
  return slice(module, entry.function, {{}, isRoot});
}

}  // namespace matiz::analysis
