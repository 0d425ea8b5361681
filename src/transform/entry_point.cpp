#include "transform/entry_point.hpp"

#include <map>
#include <utility>

#include "ir/layout.hpp"
#include "ir/rewrite.hpp"
#include "ir/walk.hpp"

namespace matiz::transform {
namespace {

using namespace ir;

class CallTreeCopier {
 public:
  explicit CallTreeCopier(Module& module) : module_(module) {}

  FunctionId copy(FunctionId function, const std::vector<ValueId>& handles) {
    if (const auto found = copies_.find({function, handles}); found != copies_.end()) {
      return found->second;
    }
    ValueMap bound;
    auto handle = handles.begin();
    for (const ValueId parameter : module_[function].parameters) {
      if (module_.typeOf(parameter).isHandle()) bound[parameter] = *handle++;
    }
    const FunctionId clone = cloneFunction(module_, function, std::move(bound));
    walk(module_, module_[clone].body, [&](ValueId id) {
      if (module_[id].op == Op::Call) redirect(module_[id]);
    });
    return copies_[{function, handles}] = clone;
  }

 private:
  void redirect(Instruction& call) {
    std::vector<ValueId> handles;
    for (const ValueId argument : std::exchange(call.operands, {})) {
      if (module_.typeOf(argument).isHandle()) {
        handles.push_back(rootOf(module_, argument));
      } else {
        call.operands.push_back(argument);
      }
    }
    call.immediate = copy(call.callee(), handles).index;
  }

  Module& module_;
  std::map<std::pair<FunctionId, std::vector<ValueId>>, FunctionId> copies_;
};

}  // namespace

void separateCallTree(Module& module, EntryPoint& entry) {
  entry.function = CallTreeCopier(module).copy(entry.function, {});
}

Builder replaceEntryFunction(Module& module, EntryPoint& entry) {
  const Span span = module[entry.function].span;
  entry.function = module.addFunction(entry.name, kVoid, span);
  return {module, module[entry.function].body};
}

void replaceGlobal(Module& module, FunctionId root, GlobalId from, GlobalId to) {
  const Global& replacement = module[to];
  walkReachable(module, root, [&](ValueId id) {
    Instruction& instruction = module[id];
    for (ValueId& operand : instruction.operands) {
      if (operand == module[from].value) operand = replacement.value;
    }
    const Type& type = module[instruction.type];
    if (type.kind == TypeKind::Pointer && rootOf(module, id) == replacement.value) {
      instruction.type = module.types.pointer(replacement.space, type.element, replacement.access);
    }
  });
}

void makeOutputsPrivate(Module& module, EntryPoint& entry) {
  for (const GlobalId output : std::exchange(entry.outputs, {})) {
    const GlobalId variable =
        module.addGlobal(module.nameOf(output), {.type = module[output].type});
    replaceGlobal(module, entry.function, output, variable);
  }
}

void restoreReturns(Module& module, FunctionId root) {
  for (const FunctionId id : reachableFunctions(module, root)) {
    const Builder end(module, module[id].body);
    if (module[id].result != kVoid && !end.isTerminated()) {
      end.jump(Op::Return, end.zero(module[id].result));
    }
  }
}

void flattenIntegerVaryings(Module& module, const EntryPoint& entry) {
  for (const GlobalId id : entry.stage == Stage::Vertex ? entry.outputs : entry.inputs) {
    Global& global = module[id];
    if (isInteger(module[global.type].scalar)) global.io.interpolation = Interpolation::Flat;
  }
}

GlobalId addScratchBuffer(Module& module, TypeId type) {
  return module.addGlobal(
      std::string(kScratchName),
      {.type = type, .space = AddressSpace::Storage, .binding = freeBinding(module)});
}

GlobalId findBuiltin(const Module& module, const std::vector<GlobalId>& globals,
                     BuiltinValue builtin) {
  for (const GlobalId id : globals) {
    if (module[id].io.builtin == builtin) return id;
  }
  return {};
}

}  // namespace matiz::transform
