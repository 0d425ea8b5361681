// Uniform, storage and workgroup memory.

#include <algorithm>

#include "base/error.hpp"
#include "base/round_up.hpp"
#include "ir/layout.hpp"
#include "sim/shader/lower/lowering.hpp"

namespace matiz::sim {
namespace {

using ir::ScalarKind;

struct PlacedScalar {
  ScalarKind kind;
  uint32_t offset;

  uint32_t bytes() const { return kind == ScalarKind::Half ? 2 : 4; }
};

/// The elements of an array, unless its buffer decides that.
uint32_t fixedLength(Lowering& lowering, const ir::Type& type) {
  if (!type.sizedBy) return type.count;
  const ir::Constant* size = lowering.constantOf(type.sizedBy);
  if (size == nullptr || size->scalars[0].asInt() <= 0) {
    throw lowering.module.sources.error(lowering.module[type.sizedBy].span,
                                        "an array's size must be more than 0");
  }
  return static_cast<uint32_t>(size->scalars[0].asInt());
}

void placeScalars(Lowering& lowering, ir::TypeId id, ir::Packing packing, uint32_t offset,
                  std::vector<PlacedScalar>& scalars) {
  const ir::Types& types = lowering.module.types;
  const ir::Type& type = types[id];
  if (type.kind == ir::TypeKind::Struct) {
    const std::vector<uint32_t> offsets = memberOffsets(types, id, packing);
    for (size_t i = 0; i < offsets.size(); ++i) {
      placeScalars(lowering, type.members[i].type, packing, offset + offsets[i], scalars);
    }
  } else if (type.kind == ir::TypeKind::Scalar || type.kind == ir::TypeKind::Atomic) {
    scalars.push_back({type.scalar, offset});
  } else {
    const uint32_t stride = strideOf(types, id, packing);
    for (uint32_t i = 0; i < fixedLength(lowering, type); ++i) {
      placeScalars(lowering, type.element, packing, offset + (i * stride), scalars);
    }
  }
}

std::vector<PlacedScalar> scalarsAt(Lowering& lowering, const Pointer& pointer) {
  std::vector<PlacedScalar> scalars;
  placeScalars(lowering, pointer.type, pointer.packing, pointer.offset, scalars);
  return scalars;
}

bool isInStorage(const Lowering& lowering, const Pointer& pointer) {
  return lowering.code.buffers[pointer.buffer].kind == Buffer::Kind::Storage;
}

void meter(Lowering& lowering, const Pointer& pointer, ir::Op op) {
  if (!lowering.counts(lowering.current) || !isInStorage(lowering, pointer)) return;
  const uint32_t bytes = layoutOf(lowering.module.types, pointer.type, pointer.packing).size;
  lowering.emit.effect(Opcode::Meter, {lowering.emit.widened(lowering.furtherOffset(pointer))},
                       addTo(lowering.code.accesses, {pointer.buffer, pointer.offset, bytes, op}));
}

void placeInWorkgroup(Lowering& lowering, Pointer& pointer) {
  constexpr uint64_t kMostWorkgroupBytes = 1 << 20;
  Code& code = lowering.code;
  const ir::Type& type = lowering.module[pointer.type];
  const uint64_t bytes =
      uint64_t{layoutOf(lowering.module.types, pointer.type, pointer.packing).size} *
      (type.sizedBy ? fixedLength(lowering, type) : 1);
  if (code.workgroupBytes + bytes > kMostWorkgroupBytes) {
    throw lowering.module.sources.error(
        lowering.module[lowering.current].span,
        fmt::format("a workgroup may have at most {} bytes of memory", kMostWorkgroupBytes));
  }
  if (!code.workgroupStart)
    code.workgroupStart = code.registers.add({.isPort = true, .isWide = true});
  pointer.buffer = bufferIndex(code, {Buffer::Kind::Workgroup});
  pointer.offset = code.workgroupBytes;
  pointer.indexed = code.workgroupStart;
  code.workgroupBytes += roundUp(static_cast<uint32_t>(bytes), sizeof(Word));
}

}  // namespace

uint32_t bufferIndex(Code& code, const Buffer& buffer) {
  const auto known = std::ranges::find(code.buffers, buffer);
  if (known == code.buffers.end()) return addTo(code.buffers, buffer);
  return static_cast<uint32_t>(known - code.buffers.begin());
}

Pointer declareBuffer(Lowering& lowering, const ir::Global& global) {
  Pointer pointer{.kind = Pointer::Kind::Bytes, .type = global.type, .packing = global.packing};
  if (global.space == ir::AddressSpace::Workgroup) {
    placeInWorkgroup(lowering, pointer);
    return pointer;
  }
  Buffer::Kind kind = global.isTargetHeight ? Buffer::Kind::TargetHeight : Buffer::Kind::Uniform;
  if (global.space == ir::AddressSpace::Storage) kind = Buffer::Kind::Storage;
  pointer.buffer = bufferIndex(lowering.code, {kind, global.binding});
  pointer.offset = global.looseOffset.value_or(0);
  pointer.isReadOnly = kind != Buffer::Kind::Storage || global.access == ir::Access::Read;
  return pointer;
}

Scalars readBytes(Lowering& lowering, const Pointer& pointer) {
  Emitter& emit = lowering.emit;
  meter(lowering, pointer, ir::Op::Load);
  const Register further = lowering.furtherOffset(pointer);
  Scalars value;
  for (const PlacedScalar scalar : scalarsAt(lowering, pointer)) {
    // One access for each place, so that reading it again finds the first result.
    const auto [known, isNew] = lowering.reads.try_emplace({pointer.buffer, scalar.offset});
    if (isNew) {
      known->second =
          addTo(lowering.code.accesses, {pointer.buffer, scalar.offset, scalar.bytes()});
    }
    Register word = pointer.isReadOnly ? emit.pure(Opcode::Read, {further}, known->second)
                                       : emit.effect(Opcode::Read, {further}, known->second, 1)[0];
    if (scalar.kind == ScalarKind::Half) word = emit(Opcode::HalfBitsToFloat, word);
    if (scalar.kind == ScalarKind::Bool) word = emit(Opcode::UintLess, emit.word(0), word);
    value.push_back(word);
  }
  return value;
}

void writeBytes(Lowering& lowering, const Pointer& pointer, const Scalars& value) {
  Emitter& emit = lowering.emit;
  meter(lowering, pointer, ir::Op::Store);
  const std::vector<PlacedScalar> scalars = scalarsAt(lowering, pointer);
  for (size_t i = 0; i < scalars.size(); ++i) {
    const PlacedScalar scalar = scalars[i];
    if (isInStorage(lowering, pointer)) lowering.watch(value[i], scalar.kind);
    const Register word =
        scalar.kind == ScalarKind::Half ? emit(Opcode::FloatToHalfBits, value[i]) : value[i];
    emit.effect(Opcode::Write, {lowering.furtherOffset(pointer), word},
                addTo(lowering.code.accesses, {pointer.buffer, scalar.offset, scalar.bytes()}));
  }
}

Register arrayLength(Lowering& lowering, const Pointer& pointer) {
  Emitter& emit = lowering.emit;
  const ir::Types& types = lowering.module.types;
  if (const uint32_t length = fixedLength(lowering, types[pointer.type])) return emit.word(length);
  const Register bytes =
      emit(Opcode::IntSubtract, emit.pure(Opcode::BufferSize, {}, pointer.buffer),
           emit.word(pointer.offset));
  return emit(Opcode::UintDivide, bytes, emit.word(strideOf(types, pointer.type, pointer.packing)));
}

Scalars lowerAtomic(Lowering& lowering, const ir::Instruction& instruction) {
  const Pointer& pointer = lowering.pointers.at(instruction.operands[0]);
  meter(lowering, pointer, instruction.op == ir::Op::AtomicLoad ? ir::Op::Load : ir::Op::Store);
  const Register zero = lowering.emit.word(0);
  Scalars operands{lowering.furtherOffset(pointer), zero, zero};
  // The value is the last operand, after the expected one.
  for (size_t i = 1; i < instruction.operands.size(); ++i) {
    operands[i] = lowering.scalarsOf(instruction.operands[instruction.operands.size() - i])[0];
  }
  const BufferAccess access{pointer.buffer, pointer.offset, sizeof(Word), instruction.op,
                            lowering.module[pointer.type].scalar == ScalarKind::Int};
  return lowering.emit.effect(Opcode::Atomic, std::move(operands),
                              addTo(lowering.code.accesses, access), 1);
}

}  // namespace matiz::sim
