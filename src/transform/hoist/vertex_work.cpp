#include "transform/hoist/vertex_work.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "analysis/effects.hpp"
#include "ir/rewrite.hpp"
#include "ir/walk.hpp"
#include "transform/entry_point.hpp"

namespace matiz::transform::hoist {
namespace {

using namespace ir;

bool leavesByJump(const Module& module, BlockId block, bool isCase) {
  if (module[block].instructions.empty()) return false;
  const Instruction& last = module[module[block].instructions.back()];
  if (last.op == Op::If) {
    return std::ranges::all_of(last.blocks,
                               [&](BlockId arm) { return leavesByJump(module, arm, isCase); });
  }
  return last.op == Op::Return || last.op == Op::Continue || (last.op == Op::Break && !isCase);
}

/// Copies the fragment stage as a vertex can run it. What varies becomes zero. Where fragments part
/// ways, it takes each way in turn, and undoes its stores; the frequencies say that nothing uniform
/// can depend on those.
class Copier {
 public:
  Copier(Module& module, const analysis::Frequencies& frequencies, const Plan& plan,
         const VertexWork& work)
      : module_(module),
        activations_(frequencies.activations()),
        frequencies_(frequencies),
        plan_(plan),
        work_(work),
        holdsSite_(activations_.size()) {
    for (const Site& site : plan.sites) {
      site.feed.forEachValue([&](const Feed& feed) {
        for (const auto& [activation, id] : feed.instances) {
          wanted_[{activation, id}] = *feed.value;
          holdsSite_[activation] = true;
        }
      });
    }
    for (size_t i = activations_.size(); i-- > 0;) {
      for (const auto& [call, callee] : activations_[i].callees) {
        if (holdsSite_[callee]) holdsSite_[i] = true;
      }
    }
  }

  void run(const EntryPoint& fragment) {
    const Builder builder(module_, module_[work_.function].body);
    for (size_t i = 0; i < work_.inputs.size(); ++i) {
      const Global& input = module_[work_.inputs[i]];
      ValueId value = module_[work_.function].parameters[i];
      if (input.io.builtin == BuiltinValue::FragCoord) {
        value = position_ = builder.construct(kVec4, {value, builder.zero(kVec2)});
      }
      copies_[input.value] = value;
    }
    for (const GlobalId input : fragment.inputs) {
      copies_.try_emplace(module_[input].value, builder.zero(module_[input].type));
    }
    for (const GlobalId output : fragment.outputs) {
      copies_[module_[output].value] =
          builder.variable(module_.nameOf(output), module_[output].type);
    }
    copy(module_[fragment.function].body, builder, {});
  }

 private:
  struct Context {
    size_t activation = 0;
    uint32_t depth = 0;
    uint32_t realLoops = 0;  ///< A bit for each loop around that runs; the others make one round.
    bool keepsBreak = false;
    bool keepsContinue = false;
    bool keepsYield = false;
    ValueId call;  ///< The one being inlined, and the block that it stands in.
    BlockId callBlock;
    ValueId choice;  ///< The If whose result a Yield gives.
  };

  analysis::Fact factOf(ValueId id, const Context& context) const {
    return frequencies_.of(activations_[context.activation], id);
  }

  bool isKnown(const analysis::Fact& fact, const Context& context) const {
    return fact.isUniform() && (fact.loops & ~context.realLoops) == 0;
  }

  ValueId copyOf(ValueId id) const {
    const auto found = copies_.find(id);
    return found != copies_.end() ? found->second : id;
  }

  void copy(BlockId block, const Builder& builder, const Context& context) {
    for (const ValueId id : module_[block].instructions) {
      if (builder.isTerminated()) return;
      copy(id, builder.at(module_[id].span), context);
      const auto wanted = wanted_.find({context.activation, id});
      if (wanted == wanted_.end() || factOf(id, context).loops != context.realLoops) continue;
      if (stored_.insert(wanted->second).second) handOver(wanted->second, copyOf(id), builder);
    }
  }

  void handOver(size_t value, ValueId computed, const Builder& builder) const {
    ValueId place = module_[work_.results[value]].value;
    if (const auto& counter = plan_.values[value].counter) {
      place =
          builder.index(place, roundOf(builder, *counter, builder.load(copyOf(counter->variable))));
    }
    builder.store(place, computed);
  }

  void copy(ValueId id, const Builder& builder, const Context& context) {
    const Instruction& instruction = module_[id];
    const ValueId first =
        instruction.operands.empty() ? ValueId{} : copyOf(instruction.operands[0]);
    switch (instruction.op) {
      case Op::If:
      case Op::Switch: return copyBranch(id, builder, context);
      case Op::Loop: return copyLoop(id, builder, context);
      case Op::Call: return copyCall(id, builder, context);
      case Op::Break:
      case Op::Continue:
        if (instruction.op == Op::Break ? context.keepsBreak : context.keepsContinue) {
          builder.jump(instruction.op);
        }
        return;
      case Op::Yield:
        if (context.keepsYield) builder.jump(Op::Yield, first);
        if (!context.keepsYield && context.choice) copies_[context.choice] = first;
        return;
      case Op::Return:
        if (first && builder.block() == context.callBlock) copies_[context.call] = first;
        return;
      default: copies_[id] = copySimple(id, first, builder, context);
    }
  }

  ValueId copySimple(ValueId id, ValueId first, const Builder& builder, const Context& context) {
    Instruction copy = module_[id];
    for (ValueId& operand : copy.operands) operand = copyOf(operand);
    copy.precision = Precision::None;
    const Type& type = module_[copy.type];
    if (copy.op == Op::Member) return builder.member(first, copy.immediate);
    if (copy.op == Op::Index) return builder.index(first, copy.operands[1]);
    if (copy.op == Op::Let && type.kind == TypeKind::Pointer) return first;
    if (analysis::hasOutsideEffect(module_, id) ||
        (factOf(id, context).steadiest == analysis::Frequency::Varying && !type.isHandle())) {
      return copy.type == kVoid ? ValueId{} : builder.zero(copy.type);
    }
    if (copy.op == Op::Load && module_.typeOf(first).kind != TypeKind::Pointer) return first;
    if (copy.op == Op::Swizzle && first == position_ && copy.swizzle() == Swizzle::first(2)) {
      return module_[first].operands[0];
    }
    if (copy.op == Op::Store) written_.push_back(rootOf(module_, first));
    return builder.append(std::move(copy));
  }

  /// Runs `append`, and then gives the variables that it wrote their earlier values back.
  void undoing(const Builder& builder, const std::function<void()>& append) {
    std::vector<ValueId>& list = module_[builder.block()].instructions;
    const auto start = std::ssize(list);
    const uint32_t firstNew = module_.instructions.size();
    const auto firstWritten = std::ssize(written_);
    append();
    if (builder.isTerminated()) return;
    for (const ValueId variable : std::set(written_.begin() + firstWritten, written_.end())) {
      if (variable.index >= firstNew) continue;
      const ValueId earlier = builder.load(variable);
      std::rotate(list.begin() + start, list.end() - 1, list.end());
      builder.store(variable, earlier);
    }
    written_.resize(firstWritten);
  }

  /// Copies into a block that may not run, so that what it hands over is not sure to be there.
  void copyNested(BlockId block, const Builder& builder, const Context& context) {
    const std::set<size_t> sure = stored_;
    copy(block, builder, context);
    stored_ = sure;
  }

  void copyBranch(ValueId id, const Builder& builder, Context context) {
    const Instruction& branch = module_[id];
    const bool isSwitch = branch.op == Op::Switch;
    const auto staying =
        std::find_if(branch.blocks.rbegin(), branch.blocks.rend(),
                     [&](BlockId arm) { return !leavesByJump(module_, arm, isSwitch); });
    context.choice = id;
    context.keepsYield = isKnown(factOf(branch.operands[0], context), context) &&
                         (staying != branch.blocks.rend() || context.keepsBreak);
    if (!context.keepsYield) {
      context.keepsBreak = context.keepsContinue = false;
      const BlockId last = staying != branch.blocks.rend() ? *staying : branch.blocks.back();
      for (const BlockId arm : branch.blocks) {
        if (arm != last) undoing(builder, [&] { copy(arm, builder, context); });
      }
      return copy(last, builder, context);
    }
    const ValueId condition = copyOf(branch.operands[0]);
    const ValueId copied =
        isSwitch ? builder.switchOn(condition) : builder.branch(condition, branch.type);
    context.keepsBreak = context.keepsBreak || isSwitch;
    for (size_t i = 0; i < branch.blocks.size(); ++i) {
      const Block& arm = module_[branch.blocks[i]];
      const Builder inside =
          isSwitch ? builder.addCase(copied, arm.labels, arm.isDefault) : builder.inside(copied, i);
      const auto append = [&] { copyNested(branch.blocks[i], inside, context); };
      leavesByJump(module_, branch.blocks[i], isSwitch) ? undoing(inside, append) : append();
    }
    copies_[id] = copied;
  }

  /// Makes one round for the values that are the same in all, and then the loop itself for tables
  /// and for what it leaves behind. What is not needed of either goes later.
  void copyLoop(ValueId id, const Builder& builder, Context context) {
    const std::vector<BlockId>& blocks = module_[id].blocks;
    const Context outer = context;
    const bool endsInStep = isKnown(factOf(id, context), context);
    const uint32_t bit = context.depth < 32 ? 1U << context.depth : 0;
    ++context.depth;
    context.choice = {};
    context.keepsBreak = context.keepsContinue = context.keepsYield = false;
    if (holdsSite_[context.activation] || !endsInStep) {
      undoing(builder, [&] {
        copy(blocks[kSetup], builder, outer);
        copy(blocks[kTest], builder, context);
        copy(blocks[kBody], builder, context);
        copy(blocks[kStep], builder, context);
      });
    }
    const bool hasTable = std::ranges::any_of(plan_.values, [&](const Value& value) {
      return value.counter && value.counter->loop == id;
    });
    if (!endsInStep && !hasTable) return copy(blocks[kSetup], builder, outer);

    context.realLoops |= bit;
    context.keepsBreak = context.keepsContinue = context.keepsYield = true;
    const bool callsInSetup =
        std::ranges::any_of(module_[blocks[kSetup]].instructions,
                            [&](ValueId each) { return module_[each].op == Op::Call; });
    const auto append = [&] {
      if (callsInSetup) copy(blocks[kSetup], builder, outer);
      const ValueId loop = builder.loop();
      if (!callsInSetup) copy(blocks[kSetup], builder.inside(loop, kSetup), outer);
      for (const LoopBlock part : {kTest, kBody, kStep}) {
        copyNested(blocks[part], builder.inside(loop, part), context);
      }
    };
    if (endsInStep) return append();
    undoing(builder, append);
    copy(blocks[kSetup], builder, outer);
  }

  void copyCall(ValueId id, const Builder& builder, const Context& context) {
    const Instruction& call = module_[id];
    if (call.type != kVoid) copies_[id] = builder.zero(call.type);
    const auto found = activations_[context.activation].callees.find(id);
    if (found == activations_[context.activation].callees.end()) return;
    const size_t callee = found->second;
    if (!activations_[callee].isUniform) return inlineCall(id, callee, builder, context);

    if (holdsSite_[callee]) undoing(builder, [&] { inlineCall(id, callee, builder, context); });
    std::vector<ValueId> arguments;
    for (const ValueId argument : call.operands) {
      arguments.push_back(copyOf(argument));
      if (module_.typeOf(argument).kind != TypeKind::Pointer) continue;
      const ValueId root = rootOf(module_, arguments.back());
      const AddressSpace space = module_.typeOf(root).space;
      if (space == AddressSpace::Function || space == AddressSpace::Private)
        written_.push_back(root);
    }
    for (const GlobalId global : usedGlobals(module_, call.callee())) {
      if (module_[global].space == AddressSpace::Private) written_.push_back(module_[global].value);
    }
    copies_[id] = builder.call(call.callee(), arguments);
  }

  void inlineCall(ValueId id, size_t callee, const Builder& builder, const Context& context) {
    const Function& function = module_[module_[id].callee()];
    for (size_t i = 0; i < function.parameters.size(); ++i) {
      const ValueId argument = copyOf(module_[id].operands[i]);
      const bool isComputed = info(module_[argument].op).costClass != CostClass::Free;
      copies_[function.parameters[i]] =
          isComputed ? builder.let(module_[function.parameters[i]].name, argument) : argument;
    }
    copy(function.body, builder,
         {.activation = callee,
          .depth = context.depth,
          .realLoops = context.realLoops,
          .call = id,
          .callBlock = builder.block()});
  }

  Module& module_;
  const std::vector<analysis::Activation>& activations_;
  const analysis::Frequencies& frequencies_;
  const Plan& plan_;
  const VertexWork& work_;
  std::vector<bool> holdsSite_;  ///< By activation: it, or something that it calls.
  std::map<std::pair<size_t, ValueId>, size_t> wanted_;
  std::set<size_t> stored_;  ///< The values that every way to here has handed over.
  ValueMap copies_;
  std::vector<ValueId> written_;
  ValueId position_;
};

bool mayWrite(const Module& module, ValueId id, ValueId variable) {
  const Instruction& instruction = module[id];
  if (instruction.op == Op::Store) return rootOf(module, instruction.operands[0]) == variable;
  if (instruction.op == Op::Call) return analysis::hasEffects(module, id);
  return std::ranges::any_of(instruction.blocks, [&](BlockId block) {
    return std::ranges::any_of(module[block].instructions,
                               [&](ValueId inner) { return mayWrite(module, inner, variable); });
  });
}

/// Drops the stores that undo nothing, now that what they undid is gone. Says if there were any.
bool dropIdleUndoing(Module& module, FunctionId function) {
  bool found = false;
  rewrite(module, module[function].body, [&](const Builder& builder, ValueId id) {
    const Instruction& store = module[id];
    if (store.op != Op::Store || module[store.operands[1]].op != Op::Load ||
        module[store.operands[1]].operands[0] != store.operands[0]) {
      return builder.keep(id);
    }
    const std::vector<ValueId>& before = module[builder.block()].instructions;
    const auto load = std::ranges::find(before, store.operands[1]);
    const auto changesIt = [&](ValueId each) {
      return mayWrite(module, each, rootOf(module, store.operands[0]));
    };
    if (load == before.end() || std::any_of(load, before.end(), changesIt)) return builder.keep(id);
    found = true;
    return ValueId{};
  });
  return found;
}

void dropUnneeded(Module& module, VertexWork& work) {
  analysis::Slice needed(module);
  do {
    needed = analysis::slice(module, work.function, {work.results, [](ValueId) { return false; }});
    keepOnly(module, work.function, needed);
  } while (dropIdleUndoing(module, work.function));
  std::vector<ValueId>& parameters = module[work.function].parameters;
  for (size_t i = parameters.size(); i-- > 0;) {
    if (needed.contains(parameters[i])) continue;
    parameters.erase(parameters.begin() + static_cast<ptrdiff_t>(i));
    work.inputs.erase(work.inputs.begin() + static_cast<ptrdiff_t>(i));
  }
}

/// A coordinate that is the same in all pixels reads the first level.
void sampleFirstLevel(Module& module, FunctionId root) {
  walkReachable(module, root, [&](ValueId id) {
    if (!hasImplicitLevel(module[id])) return;
    TextureCall call = TextureCall::of(module[id]);
    call.bias = {};
    call.level = Builder(module, module.root).zero(kFloat);
    call.writeTo(module[id]);
  });
}

}  // namespace

VertexWork addVertexWork(Module& module, const EntryPoint& fragment,
                         const analysis::Frequencies& frequencies, const Plan& plan,
                         std::span<const std::string> names) {
  VertexWork work{module.addFunction("computeHoisted")};
  for (size_t i = 0; i < plan.values.size(); ++i) {
    const Value& value = plan.values[i];
    const TypeId type =
        value.counter ? module.types.array(value.type, value.elements()) : value.type;
    work.results.push_back(module.addGlobal(names[i], {.type = type}));
  }
  for (const GlobalId id : fragment.inputs) {
    if (frequencies.of(module[id].value).steadiest != analysis::Frequency::Affine) continue;
    const bool isPosition = module[id].io.builtin == BuiltinValue::FragCoord;
    module.addParameter(work.function, isPosition ? "fragCoord" : module.nameOf(id),
                        isPosition ? kVec2 : module[id].type);
    work.inputs.push_back(id);
  }
  Copier(module, frequencies, plan, work).run(fragment);
  dropUnneeded(module, work);
  EntryPoint own{.function = work.function};
  separateCallTree(module, own);
  work.function = own.function;
  sampleFirstLevel(module, work.function);
  return work;
}

void keepOnly(Module& module, FunctionId function, const analysis::Slice& needed) {
  rewrite(module, module[function].body, [&](const Builder& builder, ValueId id) {
    Instruction& instruction = module[id];
    if (!needed.contains(id) && instruction.op != Op::Yield) return ValueId{};
    for (ValueId& operand : instruction.operands) {
      if (!needed.contains(operand) && module.typeOf(operand).kind != TypeKind::Pointer &&
          !module.typeOf(operand).isHandle() && module[operand].op != Op::Constant) {
        operand = builder.zero(module[operand].type);
      }
    }
    return builder.keep(id);
  });
}

ValueId roundOf(const Builder& builder, const analysis::EvenCounter& counter, ValueId now) {
  const TypeId type = builder.module()[now].type;
  const auto apply = [&](Op op, double operand) {
    now = builder.op(op, {now, builder.number(type, operand)});
  };
  if (counter.step < 0) {
    now = builder.op(Op::Subtract, {builder.number(type, counter.start), now});
  } else if (counter.start != 0) {
    apply(counter.start > 0 ? Op::Subtract : Op::Add, std::abs(counter.start));
  }
  if (std::abs(counter.step) != 1) apply(Op::Divide, std::abs(counter.step));
  if (type != kFloat) return now;
  if (std::abs(counter.step) != 1 || counter.start != std::floor(counter.start))
    apply(Op::Add, 0.5);
  return builder.convert(ScalarKind::Int, now);
}

}  // namespace matiz::transform::hoist
