#include "sim/shader/program.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "ir/evaluate.hpp"
#include "sim/shader/lower/lower.hpp"
#include "sim/shader/passes/passes.hpp"
#include "transform/convert_coordinates.hpp"
#include "transform/fix_overrides.hpp"

namespace matiz::sim {
namespace {

std::vector<Port> portsOf(const ir::Module& module, const std::vector<ir::GlobalId>& globals) {
  std::vector<Port> ports;
  ports.reserve(globals.size());
  for (const ir::GlobalId id : globals) {
    const ir::Type& type = module[module[id].type];
    ports.push_back({module[id].io, type.scalar, type.width});
  }
  return ports;
}

std::array<uint32_t, 3> workgroupSizeOf(const ir::Module& module, const ir::EntryPoint& entry) {
  std::array<uint32_t, 3> size{1, 1, 1};
  ir::Folder folder(module);
  int64_t lanes = 1;
  for (size_t axis = 0; axis < size.size(); ++axis) {
    if (!entry.workgroupSize[axis]) continue;
    const ir::Evaluation* side = folder.fold(entry.workgroupSize[axis]);
    lanes *= side != nullptr ? side->value.scalars[0].asInt() : 0;
    if (lanes < 1 || lanes > kMostLanes) {
      throw module.sources.error(
          module[entry.function].span,
          fmt::format("a workgroup must have from 1 to {} invocations", kMostLanes));
    }
    size[axis] = static_cast<uint32_t>(side->value.scalars[0].asInt());
  }
  return size;
}

void noteEffects(Program& program, const Code& code) {
  for (const Operation& operation : code.body) {
    const bool isAtomic = operation.opcode == Opcode::Atomic;
    if (operation.opcode == Opcode::Discard) program.discards = true;
    if (operation.opcode == Opcode::Texture && operation.results.empty())
      program.writesMemory = true;
    if (operation.opcode != Opcode::Write && !isAtomic) continue;
    const BufferAccess& access = code.accesses[operation.detail];
    if (code.buffers[access.buffer].kind != Buffer::Kind::Storage) continue;
    if (access.op == ir::Op::AtomicLoad) continue;
    program.writesMemory = true;
    // Sums, extremes and masks come out the same in any order, as long as nobody looks meanwhile.
    const bool replaces =
        access.op == ir::Op::AtomicExchange || access.op == ir::Op::AtomicCompareExchange;
    if (isAtomic && (replaces || operation.results[0])) program.dependsOnOrder = true;
  }
}

uint32_t stepsOf(Opcode opcode) {
  // A fetch takes the simulator about this much longer than arithmetic does.
  constexpr uint32_t kTextureSteps = 64;
  constexpr uint32_t kMemorySteps = 16;
  if (opcode == Opcode::Texture) return kTextureSteps;
  return opcode >= Opcode::Read && opcode <= Opcode::Clear ? kMemorySteps : 1;
}

void countSteps(Code& code) {
  uint32_t flow = 0;
  for (const Operation& operation : code.body) {
    if (isFlow(operation.opcode)) flow = operation.detail;
    code.flows[flow].steps += stepsOf(operation.opcode);
  }
}

}  // namespace

Program compile(const frame::Shader& shader, bool counts) {
  ir::Module module = *shader.module;
  transform::fixOverrides(module, shader.overrides);
  transform::convertCoordinates(module, ir::Coordinates::WebGpu);
  const ir::EntryPoint& entry = module.entryPoints[shader.entryIndex];

  Program program{shader, portsOf(module, entry.inputs), portsOf(module, entry.outputs)};
  if (entry.stage == ir::Stage::Compute) program.workgroupSize = workgroupSizeOf(module, entry);

  // What the change of coordinates has added comes after the user's instructions.
  Code code = lower(module, entry, counts ? shader.module->instructions.size() : 0);
  traceEscapes(code);
  removeDeadCode(code);
  findWideRegisters(code);
  // Two vertex shaders that work out a position alike must agree on it, whatever else they do.
  if (entry.stage != ir::Stage::Vertex) fuseProducts(code);
  forwardCopies(code);
  removeDeadCode(code);
  computeInPlace(code);
  allocateRegisters(code);
  countSteps(code);
  noteEffects(program, code);
  program.code = std::make_shared<const Code>(std::move(code));
  return program;
}

}  // namespace matiz::sim
