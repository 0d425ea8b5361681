// Turns structured control flow into moves of lanes between masks, and inlines calls.

#include "sim/shader/lower/flow.hpp"

#include <algorithm>

#include "ir/walk.hpp"
#include "sim/shader/lower/written_variables.hpp"

namespace matiz::sim {
namespace {

using ir::Op;

class FlowLowering {
 public:
  explicit FlowLowering(Lowering& lowering)
      : lowering_(lowering),
        module_(lowering.module),
        code_(lowering.code),
        emit_(lowering.emit),
        variables_(lowering.variables),
        writtenIn_(lowering.module) {}

  void lower(void (*prepare)(Lowering&), void (*finish)(Lowering&)) {
    Construct whole{.scope = emit_.scope()};
    open_.push_back(&whole);
    addFlow(Opcode::Start, {});
    prepare(lowering_);
    lowerFunction(module_[lowering_.entry.function]);
    finish(lowering_);
    land(whole, addFlow(Opcode::End, {}));
  }

 private:
  /// A scope that is being lowered.
  struct Construct {
    ScopeId scope;
    /// The jump that leaves it, if one does.
    std::optional<Op> exit;
    /// The variables from outside it that it may change.
    std::vector<Variable> written;
    /// Where its value goes, if it has one.
    Variable result;
    /// Flows that go to its end if they leave no lane active.
    std::vector<uint32_t> skipping;
    size_t mark = 0;
  };

  uint32_t slotOf(const Construct& construct) {
    const uint32_t depth = code_.scopes[construct.scope].depth;
    code_.slots = std::max(code_.slots, depth + 1);
    return depth;
  }

  uint32_t addFlow(Opcode opcode, Flow flow, Register condition = {}) {
    const uint32_t index = addTo(code_.flows, std::move(flow));
    emit_.append({opcode, {}, condition ? Scalars{condition} : Scalars{}, index});
    open_.back()->skipping.push_back(index);
    return index;
  }

  void land(Construct& construct, uint32_t target) {
    for (const uint32_t flow : construct.skipping) code_.flows[flow].target = target;
    construct.skipping.clear();
  }

  /// Saves what `blocks` may change, before lanes part for them.
  Construct prepare(std::span<const ir::BlockId> blocks, std::optional<Op> exit,
                    ir::TypeId result = ir::kVoid) {
    Construct construct{emit_.addScope(), exit};
    WrittenVariables::Roots roots;
    for (const ir::BlockId block : blocks) {
      roots.insert(writtenIn_.in(block).begin(), writtenIn_.in(block).end());
    }
    for (const ir::ValueId root : roots) {
      const Pointer& pointer = lowering_.pointers.at(root);
      if (pointer.kind == Pointer::Kind::Registers) construct.written.push_back(pointer.variable);
    }
    if (result != ir::kVoid) {
      construct.result = variables_.declare(lowering_.zeros(result), emit_.depth());
      construct.written.push_back(construct.result);
    }
    variables_.save(construct.written);
    return construct;
  }

  void enter(Construct& construct) {
    open_.push_back(&construct);
    emit_.enter(construct.scope);
    construct.mark = variables_.mark();
  }

  /// Leaves the innermost scope, where its last block ends.
  void leave(bool isReached) {
    if (isReached) variables_.save(open_.back()->written);
    variables_.rollBack(open_.back()->mark);
    emit_.leave();
    open_.pop_back();
  }

  /// Brings back the lanes that wait for the end of a scope, and gives its value.
  Scalars rejoin(Construct& construct, Opcode opcode = Opcode::Rejoin,
                 uint32_t branch = Flow::kUncounted) {
    land(construct, addFlow(opcode, {.slot = slotOf(construct), .branch = branch}));
    variables_.forget(construct.written);
    Scalars value(construct.result.count);
    for (uint32_t i = 0; i < value.size(); ++i)
      value[i] = variables_.load(construct.result.first + i);
    return value;
  }

  void give(const Construct& construct, const Scalars& value) {
    for (uint32_t i = 0; i < value.size(); ++i)
      variables_.store(construct.result.first + i, value[i]);
  }

  void park(Construct& construct) {
    variables_.save(construct.written);
    addFlow(Opcode::Park, {.slot = slotOf(construct), .scope = construct.scope});
  }

  void count(ir::ValueId id) {
    const bool isControl = has(module_[id].op, ir::kControl);
    if (isControl ? id.index >= lowering_.counted : !lowering_.counts(id)) return;
    if (lowering_.constantOf(id) != nullptr) return;
    Flow& flow = code_.flows.back();
    const analysis::OpCost cost = analysis::costOf(module_, id);
    flow.instructions.push_back(id);
    flow.cost.operations += cost.operations;
    flow.cost.flops += cost.flops;
    flow.cost.reads += cost.reads;
  }

  uint32_t addBranch(ir::ValueId id) { return addTo(code_.branches, {id, loop_}); }

  /// How a block ends.
  struct Ending {
    bool isReached = true;
    Scalars value;  ///< Of a Yield, or of a Return that ends a function with no other.
  };

  Ending lowerInstructions(ir::BlockId block) {
    for (const ir::ValueId id : module_[block].instructions) {
      const ir::Instruction& instruction = module_[id];
      count(id);
      switch (instruction.op) {
        case Op::If: lowering_.values[id.index] = lowerIf(id); break;
        case Op::Switch: lowerSwitch(id); break;
        case Op::Loop: lowerLoop(id); break;
        case Op::Call: lowering_.values[id.index] = lowerCall(instruction); break;
        case Op::Discard: addFlow(Opcode::Discard, {}); break;
        case Op::Yield:
        case Op::Break:
        case Op::Continue:
        case Op::Return: return lowerJump(instruction);
        default: lowerSimple(lowering_, id); break;
      }
    }
    return {};
  }

  Ending lowerBlock(ir::BlockId block) {
    const uint32_t rowsBefore = lowering_.arrayRowsInUse;
    Ending ending = lowerInstructions(block);
    lowering_.arrayRowsInUse = rowsBefore;
    return ending;
  }

  Ending lowerJump(const ir::Instruction& jump) {
    Scalars value = jump.operands.empty() ? Scalars{} : lowering_.scalarsOf(jump.operands[0]);
    if (jump.op == Op::Yield || (jump.op == Op::Return && !returnsEarly_)) {
      return {true, std::move(value)};
    }
    Construct& left = **std::find_if(open_.rbegin(), open_.rend(),
                                     [&](const Construct* open) { return open->exit == jump.op; });
    give(left, value);
    park(left);
    return {false};
  }

  void lowerArm(const Construct& construct, ir::BlockId block) {
    const Ending ending = lowerBlock(block);
    give(construct, ending.value);
    leave(ending.isReached);
  }

  Scalars lowerIf(ir::ValueId id) {
    const ir::Instruction& instruction = module_[id];
    if (const ir::Constant* constant = lowering_.constantOf(id))
      return lowering_.scalarsOf(*constant);
    const Register condition = lowering_.scalarsOf(instruction.operands[0])[0];
    Construct arms = prepare(instruction.blocks, {}, instruction.type);
    enter(arms);
    addFlow(Opcode::Branch, {slotOf(arms), arms.scope, addBranch(id)}, condition);
    lowerArm(arms, instruction.blocks[ir::kThen]);
    if (!module_[instruction.blocks[ir::kElse]].instructions.empty()) {
      land(arms, static_cast<uint32_t>(code_.flows.size()));
      enter(arms);
      addFlow(Opcode::Otherwise, {slotOf(arms)});
      lowerArm(arms, instruction.blocks[ir::kElse]);
    }
    return rejoin(arms);
  }

  void lowerSwitch(ir::ValueId id) {
    const ir::Instruction& instruction = module_[id];
    const Register selector = lowering_.scalarsOf(instruction.operands[0])[0];
    std::vector<ir::BlockId> cases(instruction.blocks.begin(), instruction.blocks.end());
    std::ranges::stable_partition(cases, [&](ir::BlockId arm) { return !module_[arm].isDefault; });

    const uint32_t branch = addBranch(id);
    Construct whole = prepare(cases, Op::Break);
    enter(whole);
    addFlow(Opcode::Open, {.slot = slotOf(whole), .branch = branch});
    for (const ir::BlockId block : cases) {
      // Lanes that took an earlier case have left, so the default takes all.
      Register matches = emit_.word(module_[block].isDefault ? UINT32_MAX : 0);
      for (const ir::ValueId label : module_[block].labels) {
        matches = emit_(Opcode::Or, matches,
                        emit_(Opcode::IntEqual, selector, lowering_.scalarsOf(label)[0]));
      }
      Construct arm{emit_.addScope()};
      enter(arm);
      addFlow(Opcode::Admit, {slotOf(arm), arm.scope, branch}, matches);
      if (lowerBlock(block).isReached) park(whole);
      leave(false);
      rejoin(arm);
    }
    leave(false);
    rejoin(whole, Opcode::Close, branch);
  }

  bool continues(ir::BlockId block) const {
    return std::ranges::any_of(module_[block].instructions, [&](ir::ValueId id) {
      const auto inside = [&](ir::BlockId nested) { return continues(nested); };
      return module_[id].op == Op::Continue ||
             (module_[id].op != Op::Loop && std::ranges::any_of(module_[id].blocks, inside));
    });
  }

  /// Gives whether any lane can go on to the loop's step.
  bool lowerLoopBody(ir::BlockId block) {
    if (!continues(block)) return lowerBlock(block).isReached;
    Construct body = prepare({&block, 1}, Op::Continue);
    enter(body);
    leave(lowerBlock(block).isReached);
    rejoin(body);
    return true;
  }

  /// A lane that has left a loop never reads its counter again, so that moves into the loop's
  /// scope.
  void lowerSetup(ir::BlockId block) {
    lowerInstructions(block);
    for (const ir::ValueId id : module_[block].instructions) {
      if (module_[id].op != Op::Variable) continue;
      Pointer& pointer = lowering_.pointers.at(id);
      if (pointer.kind != Pointer::Kind::Registers) continue;
      pointer.variable = variables_.declare(load(lowering_, pointer), emit_.depth() + 1);
      pointer.offset = pointer.variable.first;
    }
  }

  void lowerLoop(ir::ValueId id) {
    const std::span<const ir::BlockId> blocks = module_[id].blocks;
    lowerSetup(blocks[ir::kSetup]);
    const uint32_t branch = addBranch(id);
    const uint32_t outer = std::exchange(loop_, branch);
    Construct loop = prepare(blocks.subspan(ir::kTest), Op::Break);
    variables_.forget(loop.written);
    enter(loop);
    const uint32_t open = addFlow(Opcode::Open, {.slot = slotOf(loop), .branch = branch});

    const Scalars test = lowerBlock(blocks[ir::kTest]).value;
    variables_.save(loop.written);
    addFlow(Opcode::Admit, {slotOf(loop), loop.scope, branch},
            test.empty() ? emit_.word(UINT32_MAX) : test[0]);
    if (lowerLoopBody(blocks[ir::kBody])) {
      const Scalars goesOn = lowerBlock(blocks[ir::kStep]).value;
      variables_.save(loop.written);
      if (!goesOn.empty()) addFlow(Opcode::Branch, {slotOf(loop), loop.scope}, goesOn[0]);
      addFlow(Opcode::Repeat, {.branch = branch, .target = open});
      loop.skipping.pop_back();
    }
    leave(false);
    rejoin(loop, Opcode::Close, branch);
    loop_ = outer;
  }

  Scalars lowerCall(const ir::Instruction& call) {
    const ir::Function& callee = module_[call.callee()];
    for (size_t i = 0; i < callee.parameters.size(); ++i) {
      if (isPointerOrHandle(module_.typeOf(call.operands[i]))) {
        lowering_.pointers[callee.parameters[i]] = Pointer(lowering_.pointers.at(call.operands[i]));
      } else {
        lowering_.values[callee.parameters[i].index] = lowering_.scalarsOf(call.operands[i]);
      }
    }
    return lowerFunction(callee);
  }

  bool returnsEarly(const ir::Function& function) const {
    bool found = false;
    walk(module_, function.body, [&](ir::ValueId id) {
      found = found ||
              (module_[id].op == Op::Return && id != module_[function.body].instructions.back());
    });
    return found;
  }

  Scalars lowerFunction(const ir::Function& function) {
    // Calls of empty functions make no operations, and there can be exponentially many.
    if (++calls_ > kMostOperations) Emitter::refuseLength();
    const bool outer = std::exchange(returnsEarly_, returnsEarly(function));
    Scalars value;
    if (returnsEarly_) {
      Construct body = prepare({&function.body, 1}, Op::Return, function.result);
      enter(body);
      leave(lowerBlock(function.body).isReached);
      value = rejoin(body);
    } else {
      value = lowerBlock(function.body).value;
      if (value.empty() && function.result != ir::kVoid) value = lowering_.zeros(function.result);
    }
    returnsEarly_ = outer;
    return value;
  }

  Lowering& lowering_;
  const ir::Module& module_;
  Code& code_;
  Emitter& emit_;
  Variables& variables_;
  WrittenVariables writtenIn_;
  std::vector<Construct*> open_;
  uint32_t loop_ = Flow::kUncounted;
  uint32_t calls_ = 0;
  bool returnsEarly_ = false;  ///< Of the function in hand.
};

}  // namespace

void lowerFlow(Lowering& lowering, void (*prepare)(Lowering&), void (*finish)(Lowering&)) {
  FlowLowering(lowering).lower(prepare, finish);
}

}  // namespace matiz::sim
