#include "device/webgpu/clear_workgroup.hpp"

#include "ir/walk.hpp"
#include "transform/entry_point.hpp"

namespace matiz::device::webgpu {
namespace {

/// Which elements of an array one invocation clears.
struct Stride {
  ir::ValueId first;
  ir::ValueId step;
};

/// The outermost array is shared out by `stride`. What is in no array, the first invocation clears.
void clearMemory(const ir::Builder& b, ir::ValueId pointer, std::optional<Stride> stride) {
  using ir::Op;
  const ir::TypeId id = b.module().typeOf(pointer).element;
  const ir::Type& type = b.module()[id];
  if (type.kind == ir::TypeKind::Struct) {
    for (uint32_t i = 0; i < type.members.size(); ++i) clearMemory(b, b.member(pointer, i), stride);
  } else if (type.kind == ir::TypeKind::Array) {
    const Stride own = stride.value_or(Stride{b.zero(ir::kUint), b.number(ir::kUint, 1)});
    const ir::ValueId count = type.sizedBy ? b.convert(ir::ScalarKind::Uint, type.sizedBy)
                                           : b.number(ir::kUint, type.count);
    const ir::ValueId loop = b.loop();
    const ir::ValueId index = b.inside(loop, ir::kSetup).variable("i", ir::kUint, own.first);
    const ir::Builder test = b.inside(loop, ir::kTest);
    test.jump(Op::Yield, test.op(Op::Less, {test.load(index), count}));
    const ir::Builder body = b.inside(loop, ir::kBody);
    clearMemory(body, body.index(pointer, body.load(index)), std::nullopt);
    const ir::Builder step = b.inside(loop, ir::kStep);
    step.store(index, step.op(Op::Add, {step.load(index), own.step}));
  } else if (stride) {
    const ir::ValueId isFirst = b.op(Op::Equal, {stride->first, b.zero(ir::kUint)});
    clearMemory(b.inside(b.branch(isFirst), ir::kThen), pointer, std::nullopt);
  } else if (type.kind == ir::TypeKind::Atomic) {
    b.op(Op::AtomicStore, {pointer, b.zero(type.element)});
  } else {
    b.store(pointer, b.zero(id));
  }
}

void clearAtStart(ir::Module& module, ir::EntryPoint& entry) {
  std::vector<ir::GlobalId> shared = ir::usedGlobals(module, entry.function);
  std::erase_if(shared,
                [&](ir::GlobalId id) { return module[id].space != ir::AddressSpace::Workgroup; });
  if (shared.empty()) return;

  constexpr auto kIndex = ir::BuiltinValue::LocalInvocationIndex;
  ir::GlobalId index = transform::findBuiltin(module, entry.inputs, kIndex);
  if (!index) {
    index = entry.inputs.emplace_back(module.addGlobal(
        "localIndex",
        {.type = ir::kUint, .space = ir::AddressSpace::Input, .io = {.builtin = kIndex}}));
  }
  const ir::FunctionId original = entry.function;
  module[original].name += "_body";
  const ir::Builder b = transform::replaceEntryFunction(module, entry);
  Stride stride{b.load(index), b.number(ir::kUint, 1)};
  for (const ir::ValueId side : entry.workgroupSize) {
    stride.step = b.op(ir::Op::Multiply, {stride.step, b.convert(ir::ScalarKind::Uint, side)});
  }
  for (const ir::GlobalId id : shared) clearMemory(b, module[id].value, stride);
  b.op(ir::Op::WorkgroupBarrier, {});
  b.call(original);
}

}  // namespace

ir::Module withWorkgroupMemoryCleared(ir::Module module) {
  for (ir::EntryPoint& entry : module.entryPoints) {
    if (entry.stage == Stage::Compute) clearAtStart(module, entry);
  }
  return module;
}

}  // namespace matiz::device::webgpu
