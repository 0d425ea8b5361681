#include "sim/shader/executor.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "frame/passes.hpp"
#include "frame/slots.hpp"
#include "sim/shader/access.hpp"
#include "sim/shader/hazards.hpp"

namespace matiz::sim {
namespace {

Word* wordsOrNull(Machine& machine, Register id) {
  return id ? machine.wordsOf(id) : nullptr;
}

void linkTexture(Machine& machine, const Operation& operation) {
  const TextureSite& site = machine.code.textures[operation.detail];
  TextureOperands& linked = machine.textureOperands[operation.detail];
  const auto at = [&](size_t position) {
    return wordsOrNull(machine, operation.operands[position]);
  };
  for (size_t i = 0; i < 3; ++i) {
    linked.coordinate[i] = at(kCoordinate + i);
    linked.ddx[i] = at(kDdx + i);
    linked.ddy[i] = at(kDdy + i);
  }
  for (size_t i = 0; i < linked.texel.size(); ++i) linked.texel[i] = at(kTexel + i);
  for (size_t i = 0; i < operation.results.size(); ++i) {
    linked.result[i] = wordsOrNull(machine, operation.results[i]);
  }
  linked.layer = at(kLayer);
  linked.reference = at(kReference);
  linked.level = at(kLevel);
  linked.bias = at(kBias);
  linked.sample = at(kSample);
  linked.offset = site.offset;
  linked.component = site.component;
}

std::vector<Step> link(Machine& machine, const std::vector<Operation>& operations) {
  std::vector<Step> steps;
  steps.reserve(operations.size());
  for (const Operation& operation : operations) {
    Step& step = steps.emplace_back(Step{.kernel = kernelFor(operation.opcode),
                                         .detail = operation.detail,
                                         .opcode = operation.opcode});
    if (operation.opcode == Opcode::Texture) {
      linkTexture(machine, operation);
      continue;
    }
    if (isFlow(operation.opcode)) {
      machine.flows[operation.detail].position = static_cast<uint32_t>(steps.size() - 1);
    }
    if (!operation.results.empty() && operation.results[0]) {
      step.result = machine.wordsOf(operation.results[0]);
      step.isWide = machine.code.registers[operation.results[0]].isWide;
    }
    // The last operand stands in for those that are missing.
    for (size_t i = 0; i < step.operands.size() && !operation.operands.empty(); ++i) {
      const Register id = operation.operands[std::min(i, operation.operands.size() - 1)];
      step.operands[i] = machine.wordsOf(id);
      step.spread[i] = machine.code.registers[id].isWide ? UINT32_MAX : 0;
    }
  }
  return steps;
}

void allocate(Machine& machine) {
  const Code& code = machine.code;
  const BatchShape& shape = machine.shape;
  const size_t groups = shape.lanes / kGroupLanes;
  machine.wideRegisters.resize(code.wideRegisters * (groups + 1));
  machine.narrowRegisters.resize(code.narrowRegisters);
  machine.arrays.resize(code.arrayRows * groups);
  machine.buffers.resize(code.buffers.size());
  machine.textureUnits.resize(code.textures.size());
  machine.textureOperands.resize(code.textures.size());
  machine.slots.resize(std::max(code.slots, 1U));
  machine.branches.resize(code.branches.size());
  machine.hazards.resize(code.hazards.size());
  machine.flows.reserve(code.flows.size());
  for (const Flow& flow : code.flows) {
    machine.flows.push_back({flow.slot, flow.branch, 0, flow.target, flow.steps, flow.cost});
  }
  if (!code.workgroupStart) return;
  const size_t workgroups = (shape.lanes + shape.workgroupLanes - 1) / shape.workgroupLanes;
  machine.workgroupMemory.resize(workgroups * code.workgroupBytes / sizeof(Word));
  Word* const start = machine.wordsOf(code.workgroupStart);
  for (uint32_t lane = 0; lane < shape.lanes; ++lane) {
    start[lane] = lane / shape.workgroupLanes * code.workgroupBytes;
  }
}

template <class Resource>
const Resource& boundAt(std::span<const frame::Binding> bindings, ir::BindingPoint point) {
  const frame::Binding* binding = frame::findBinding(bindings, point);
  const Resource* resource =
      binding != nullptr ? std::get_if<Resource>(&binding->resource) : nullptr;
  if (resource == nullptr) {
    throw inputError("binding {} of group {} is not what the shader needs", point.binding,
                     point.group);
  }
  return *resource;
}

BoundBuffer bindBuffer(Machine& machine, const Buffer& buffer, const Memory& memory,
                       std::span<const frame::Binding> bindings) {
  switch (buffer.kind) {
    case Buffer::Kind::Workgroup:
      return {std::as_writable_bytes(std::span(machine.workgroupMemory))};
    case Buffer::Kind::Constants: return {std::as_writable_bytes(std::span(machine.constants))};
    case Buffer::Kind::TargetHeight:
      return {std::as_writable_bytes(std::span(&machine.targetHeight, 1))};
    default: break;
  }
  const auto& range = boundAt<frame::BufferRange>(bindings, buffer.binding);
  if (range.offset % sizeof(Word) != 0)
    throw inputError("a binding's offset must be a multiple of 4");
  return {memory.buffer(range.buffer).subspan(range.offset, frame::sizeOf(memory.frame(), range)),
          range.buffer, range.offset};
}

void fillNarrow(Word* result, uint64_t value) {
  if (result != nullptr) std::fill_n(result, kGroupLanes, std::min<uint64_t>(value, UINT32_MAX));
}

void runPrologue(Machine& machine) {
  for (size_t i = 0; i < machine.prologue.size(); ++i) {
    const Step& step = machine.prologue[i];
    if (step.kernel != nullptr) {
      step.kernel(step, 1);
    } else if (step.opcode == Opcode::Read) {
      runAccess(machine, step);
    } else if (step.opcode == Opcode::Constant) {
      fillNarrow(step.result, step.detail);
    } else if (step.opcode == Opcode::BufferSize) {
      fillNarrow(step.result, machine.buffers[step.detail].bytes.size());
    } else {
      const TextureUnit& unit = *machine.textureUnits[step.detail];
      const frame::Extent size = unit.size();
      const std::array<uint32_t, kTextureFacts> facts{size.width,    size.height,   size.depth,
                                                      unit.levels(), unit.layers(), unit.samples()};
      for (size_t k = 0; k < facts.size(); ++k) {
        fillNarrow(wordsOrNull(machine, machine.code.prologue[i].results[k]), facts[k]);
      }
    }
  }
}

/// Blames the open loop that has run most rounds, since those inside it may well end.
Error endlessLoop(const Machine& machine, const Step& repeat) {
  const Code& code = machine.code;
  uint32_t worst = code.flows[repeat.detail].branch;
  for (uint32_t loop = worst; loop != Flow::kUncounted; loop = code.branches[loop].outerLoop) {
    if (machine.branches[loop].rounds > machine.branches[worst].rounds) worst = loop;
  }
  const ir::Module& module = *machine.program.shader.module;
  return module.sources.error(
      module[code.branches[worst].instruction].span,
      fmt::format("this loop had not ended after {} rounds, at the limit of {} steps",
                  machine.branches[worst].rounds, machine.stepLimit),
      {{"if an assumed input keeps it going, give that with --set, --texture or --buffer; if it "
        "really takes so long, raise --step-limit"}});
}

}  // namespace

Executor::Executor(const Program& program, const BatchShape& shape, uint64_t stepLimit,
                   bool keepsWaveCosts)
    : machine_(new Machine{program, *program.code, shape, stepLimit}) {
  Machine& machine = *machine_;
  allocate(machine);
  if (keepsWaveCosts) machine.waveCosts.resize(shape.lanes / shape.waveLanes);
  machine.prologue = link(machine, machine.code.prologue);
  machine.body = link(machine, machine.code.body);
}

Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

void Executor::bind(const Memory& memory, std::span<const frame::Binding> bindings,
                    uint32_t targetHeight, TrafficMeter* meter) {
  Machine& machine = *machine_;
  machine.meter = meter;
  machine.targetHeight = static_cast<float>(targetHeight);
  for (size_t i = 0; i < machine.buffers.size(); ++i) {
    machine.buffers[i] = bindBuffer(machine, machine.code.buffers[i], memory, bindings);
  }
  for (size_t i = 0; i < machine.textureUnits.size(); ++i) {
    const TextureSite& site = machine.code.textures[i];
    const frame::Sampler* sampler =
        site.sampler ? &memory.frame().samplers[boundAt<frame::SamplerId>(bindings, *site.sampler)]
                     : nullptr;
    machine.textureUnits[i].emplace(memory, boundAt<frame::TextureView>(bindings, site.texture),
                                    site.type, sampler);
  }
  runPrologue(machine);
}

Word* Executor::input(size_t port, uint32_t component) {
  return wordsOrNull(*machine_, machine_->code.inputs[port][component]);
}

const Word* Executor::output(size_t port, uint32_t component) const {
  return machine_->wordsOf(machine_->code.outputs[port][component]);
}

const BatchCounts& Executor::run(Batch& batch) {
  Machine& machine = *machine_;
  machine.batch = &batch;
  machine.counts = {};
  std::ranges::fill(machine.waveCosts, WaveCost{});
  std::ranges::fill(machine.workgroupMemory, 0);
  if (const Step* repeat = runBody(machine, {runAccess, noteHazard})) {
    throw endlessLoop(machine, *repeat);
  }
  settleHazards(machine);
  return machine.counts;
}

std::span<const WaveCost> Executor::waveCosts() const {
  return machine_->waveCosts;
}

void Executor::addTo(ShaderCounts& counts) const {
  const Machine& machine = *machine_;
  counts.shader = machine.program.shader;
  counts.instructions.resize(counts.shader.module->instructions.size());
  counts.lanes += machine.flows[0].total.lanes;
  counts.waves += machine.flows[0].total.waves;
  for (size_t i = 0; i < machine.flows.size(); ++i) {
    const Flow& flow = machine.code.flows[i];
    const Census& total = machine.flows[i].total;
    counts.operations += flow.cost.operations * total.lanes;
    counts.flops += flow.cost.flops * total.lanes;
    counts.reads += flow.cost.reads * total.lanes;
    counts.lostOperations += flow.cost.operations * total.maskedLanes;
    for (const ir::ValueId id : flow.instructions) {
      counts.instructions[id.index].lanes += total.lanes;
      counts.instructions[id.index].waves += total.waves;
      counts.instructions[id.index].maskedLanes += total.maskedLanes;
    }
  }
  for (size_t i = 0; i < machine.branches.size(); ++i) {
    InstructionCounts& branch = counts.instructions.at(machine.code.branches[i].instruction.index);
    branch.divergentWaves += machine.branches[i].divergentWaves;
    branch.takenLanes += machine.branches[i].takenLanes;
  }
  counts.nonFiniteLanes += machine.nonFiniteLanes;
  mergeHazards(machine, counts.hazards);
}

}  // namespace matiz::sim
