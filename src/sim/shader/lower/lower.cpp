#include "sim/shader/lower/lower.hpp"

#include <algorithm>

#include "ir/walk.hpp"
#include "sim/shader/lower/flow.hpp"

namespace matiz::sim {
namespace {

Scalars addPort(Code& code, uint32_t width) {
  Scalars port(width);
  for (Register& component : port) component = code.registers.add({.isPort = true, .isWide = true});
  return port;
}

Pointer declareGlobal(Lowering& lowering, const ir::Instruction& declaration) {
  const ir::Global& global = lowering.module[declaration.global()];
  switch (global.space) {
    case ir::AddressSpace::Handle:
      return {.kind = Pointer::Kind::Handle, .binding = global.binding};
    case ir::AddressSpace::Uniform:
    case ir::AddressSpace::Storage:
    case ir::AddressSpace::Workgroup: return declareBuffer(lowering, global);
    default: break;
  }
  const Scalars* initial =
      declaration.operands.empty() ? nullptr : &lowering.scalarsOf(declaration.operands[0]);
  const std::vector<ir::GlobalId>& inputs = lowering.entry.inputs;
  if (const auto input = std::ranges::find(inputs, declaration.global()); input != inputs.end()) {
    initial = &lowering.code.inputs[input - inputs.begin()];
  }
  return declareVariable(lowering, global.type, initial);
}

void declareGlobals(Lowering& lowering) {
  const ir::Module& module = lowering.module;
  Code& code = lowering.code;
  std::vector<ir::GlobalId> used = usedGlobals(module, lowering.entry.function);
  for (const ir::GlobalId input : lowering.entry.inputs) {
    code.inputs.push_back(addPort(code, module[module[input].type].width));
  }
  used.insert(used.end(), lowering.entry.outputs.begin(), lowering.entry.outputs.end());
  for (const ir::ValueId id : module[module.root].instructions) {
    lowering.current = id;
    // An override that is left has no value, and so this entry point does not use it.
    if (module[id].op == ir::Op::Override) {
      lowering.values[id.index] = lowering.zeros(module[id].type);
    } else if (module[id].op != ir::Op::Global) {
      lowerSimple(lowering, id);
    } else if (std::ranges::find(used, module[id].global()) != used.end()) {
      lowering.pointers[id] = declareGlobal(lowering, module[id]);
    }
  }
}

void copyOutputs(Lowering& lowering) {
  for (const ir::GlobalId output : lowering.entry.outputs) {
    const ir::Global& global = lowering.module[output];
    const Scalars value = load(lowering, lowering.pointers.at(global.value));
    const Scalars port = addPort(lowering.code, static_cast<uint32_t>(value.size()));
    for (size_t i = 0; i < value.size(); ++i) {
      lowering.watch(value[i], lowering.module[global.type].scalar);
      lowering.emit.append({Opcode::Copy, {port[i]}, {value[i]}});
    }
    lowering.code.outputs.push_back(port);
  }
}

}  // namespace

Code lower(const ir::Module& module, const ir::EntryPoint& entry, uint32_t counted) {
  Code code;
  Lowering lowering(module, entry, counted, code);
  lowerFlow(lowering, declareGlobals, copyOutputs);
  return code;
}

}  // namespace matiz::sim
