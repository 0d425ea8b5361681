#include "transform/double_arithmetic.hpp"

#include <unordered_map>

#include "analysis/effects.hpp"
#include "analysis/slice.hpp"
#include "ir/rewrite.hpp"
#include "ir/walk.hpp"
#include "transform/checksum.hpp"
#include "transform/entry_point.hpp"

namespace matiz::transform {
namespace {

using namespace ir;

class Doubler {
 public:
  Doubler(Module& module, EntryPoint& entry)
      : module_(module),
        entry_(entry),
        live_(analysis::liveSlice(module, entry)),
        checksum_(module) {}

  void run() {
    const FunctionId original = entry_.function;
    twinGlobals();
    for (const FunctionId function : reachableFunctions(module_, original)) prepare(function);
    rewriteReachable(module_, original, [&](const Builder& builder, ValueId id) {
      visit(builder, id);
      return id;
    });

    const Builder wrapper = replaceEntryFunction(module_, entry_);
    wrapper.call(original);
    for (const GlobalId output : entry_.outputs) {
      if (const ValueId twin = twinOf(module_[output].value)) {
        checksum_.add(wrapper, wrapper.load(twin));
      }
    }
    checksum_.keepAlive(wrapper, entry_);
  }

 private:
  ValueId addPrivate(const std::string& name, TypeId type, ValueId initial = {}) {
    return module_[module_.addGlobal(name + "Twin", {.type = type}, initial)].value;
  }

  void twinGlobals() {
    for (const GlobalId id : usedGlobals(module_, entry_.function)) {
      const Global& global = module_[id];
      if (global.space != AddressSpace::Private && global.space != AddressSpace::Output) continue;
      const Instruction& declaration = module_[global.value];
      const ValueId initial = declaration.operands.empty() ? ValueId{} : declaration.operands[0];
      twins_[global.value] = addPrivate(declaration.name, global.type, initial);
    }
  }

  static bool canHaveTwin(const Type& type) {
    return type.kind != TypeKind::Pointer || type.space == AddressSpace::Function ||
           type.space == AddressSpace::Private;
  }

  /// A function or an If has room for one result, so the twin of that travels in a variable.
  void prepare(FunctionId id) {
    Function& function = module_[id];
    for (const ValueId parameter : std::vector(function.parameters)) {
      const Instruction& declaration = module_[parameter];
      if (!canHaveTwin(module_[declaration.type])) continue;
      twins_[parameter] = module_.addParameter(id, declaration.name + "Twin", declaration.type);
    }
    if (function.result != kVoid) callResults_[id] = addPrivate(function.name, function.result);

    walk(module_, function.body, [&](ValueId value) {
      const Instruction& instruction = module_[value];
      if (instruction.op == Op::Return && function.result != kVoid) {
        resultVariables_[value] = callResults_.at(id);
      } else if (instruction.op == Op::If && instruction.type != kVoid) {
        const ValueId variable = resultVariables_[value] = addPrivate("choice", instruction.type);
        for (const BlockId arm : instruction.blocks) {
          resultVariables_[module_[arm].instructions.back()] = variable;
        }
      }
    });
  }

  ValueId twinOf(ValueId id) const {
    const auto found = twins_.find(id);
    return found != twins_.end() ? found->second : ValueId{};
  }

  ValueId twinOrSelf(ValueId id) const {
    const ValueId twin = twinOf(id);
    return twin ? twin : id;
  }

  void consume(const Builder& builder, ValueId id) const {
    const bool isValue = module_.typeOf(id).kind != TypeKind::Pointer;
    if (const ValueId twin = twinOf(id); twin && isValue) checksum_.add(builder, twin);
  }

  void visit(const Builder& builder, ValueId id) {
    const Instruction& instruction = module_[id];
    const bool isPure = has(instruction.op, kPure | kUsesQuad) && !has(instruction.op, kTexture);
    if (instruction.op == Op::Call) {
      visitCall(builder, id);
    } else if (instruction.op == Op::Variable || instruction.op == Op::Store ||
               instruction.op == Op::Load || isPure) {
      builder.keep(id);
      duplicate(builder, id);
    } else if (has(instruction.op, kTerminator) && resultVariables_.contains(id)) {
      builder.store(resultVariables_.at(id), twinOrSelf(instruction.operands[0]));
      builder.keep(id);
    } else {
      visitSteering(builder, id);
    }
  }

  /// Control flow, reads and effects happen once.
  void visitSteering(const Builder& builder, ValueId id) {
    if (live_.contains(id) || module_[id].op == Op::Yield) {
      for (const ValueId operand : module_[id].operands) consume(builder, operand);
    }
    builder.keep(id);
    if (resultVariables_.contains(id)) {
      twins_[id] = builder.load(resultVariables_.at(id));
    } else if (analysis::readsMemory(module_, id)) {
      seed(builder, id);
    }
  }

  void visitCall(const Builder& builder, ValueId id) {
    Instruction& call = module_[id];
    for (const ValueId argument : Operands(call.operands)) {
      if (canHaveTwin(module_.typeOf(argument))) call.operands.push_back(twinOrSelf(argument));
    }
    builder.keep(id);
    if (call.type != kVoid) twins_[id] = builder.load(callResults_.at(call.callee()));
  }

  void duplicate(const Builder& builder, ValueId id) {
    const Instruction& original = module_[id];
    Instruction copy = original;
    for (ValueId& operand : copy.operands) operand = twinOrSelf(operand);
    if (original.op == Op::Index) {
      if (live_.contains(id)) consume(builder, original.operands[1]);
      copy.operands[1] = original.operands[1];
    }

    const bool isAccess = original.op == Op::Load || original.op == Op::Store;
    if (isAccess && !twinOf(original.operands[0])) {
      const AddressSpace space = module_.typeOf(original.operands[0]).space;
      if (original.op == Op::Store) consume(builder, original.operands[1]);
      if (original.op == Op::Load && space != AddressSpace::Uniform) seed(builder, id);
      return;
    }
    if (original.op != Op::Variable && copy.operands == original.operands) return;
    if (const Type& type = module_[copy.type]; type.space == AddressSpace::Output) {
      copy.type = module_.types.pointer(AddressSpace::Private, type.element);
    }
    if (!copy.name.empty()) copy.name += "Twin";
    twins_[id] = builder.append(std::move(copy));
  }

  void seed(const Builder& builder, ValueId id) {
    const Type& type = module_.typeOf(id);
    if (!type.isScalarOrVector() || type.scalar == ScalarKind::Bool) return;
    const double nudge = isFloat(type.scalar) ? 1.0 / 1024 : 1;
    twins_[id] = builder.op(Op::Add, {id, builder.number(scalarType(type.scalar), nudge)});
  }

  Module& module_;
  EntryPoint& entry_;
  analysis::Slice live_;
  Checksum checksum_;
  ValueMap twins_;
  ValueMap resultVariables_;  ///< For an If with a result, its Yields, and a Return.
  std::unordered_map<FunctionId, ValueId> callResults_;
};

}  // namespace

void doubleArithmetic(Module& module, EntryPoint& entry) {
  Doubler(module, entry).run();
}

}  // namespace matiz::transform
