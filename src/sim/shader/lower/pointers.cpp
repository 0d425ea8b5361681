// Variables, their parts, and the parts of values.

#include <algorithm>

#include "base/error.hpp"
#include "ir/layout.hpp"
#include "sim/shader/lower/lowering.hpp"

namespace matiz::sim {
namespace {

using ir::TypeKind;

bool holdsArray(const ir::Types& types, ir::TypeId id) {
  const auto holds = [&](const ir::Member& member) { return holdsArray(types, member.type); };
  return types[id].kind == TypeKind::Array || std::ranges::any_of(types[id].members, holds);
}

uint32_t scalarsBefore(const ir::Types& types, ir::TypeId structure, uint32_t member) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < member; ++i)
    count += types.scalarCount(types[structure].members[i].type);
  return count;
}

Pointer memberOf(const ir::Types& types, Pointer pointer, uint32_t member) {
  pointer.offset += pointer.kind == Pointer::Kind::Bytes
                        ? memberOffsets(types, pointer.type, pointer.packing)[member]
                        : scalarsBefore(types, pointer.type, member);
  pointer.type = types[pointer.type].members[member].type;
  return pointer;
}

/// The nearest index that is in range, as most drivers take it.
Register clampedIndex(Lowering& lowering, ir::ValueId indexValue, Register count) {
  Emitter& emit = lowering.emit;
  const Register index = lowering.scalarsOf(indexValue)[0];
  const std::optional<Word> known = emit[index].constant;
  if (known && *known < emit[count].constant.value_or(0)) return index;
  const ir::ScalarKind kind = lowering.module.typeOf(indexValue).scalar;
  lowering.check(HazardKind::Index, Predicate::OutOfRange, {index, count}, {index, count}, kind);
  const Register above =
      kind == ir::ScalarKind::Int ? emit(Opcode::IntMax, index, emit.word(0)) : index;
  return emit(Opcode::UintMin, above, emit(Opcode::IntSubtract, count, emit.word(1)));
}

Pointer elementOf(Lowering& lowering, Pointer pointer, ir::ValueId indexValue) {
  Emitter& emit = lowering.emit;
  const ir::Types& types = lowering.module.types;
  const ir::Type& whole = types[pointer.type];
  const bool isInBuffer = pointer.kind == Pointer::Kind::Bytes;
  const uint32_t stride = isInBuffer ? strideOf(types, pointer.type, pointer.packing)
                                     : types.scalarCount(whole.element);
  const Register index = clampedIndex(
      lowering, indexValue, isInBuffer ? arrayLength(lowering, pointer) : emit.word(whole.count));
  pointer.type = whole.element;

  if (const std::optional<Word> known = emit[index].constant) {
    pointer.offset += *known * stride;
  } else if (pointer.kind == Pointer::Kind::Registers) {
    std::vector<Pointer::Choice> choices;
    for (const auto [isPicked, offset] : pointer.choices) {
      for (uint32_t i = 0; i < whole.count; ++i) {
        const Register isThis = emit(Opcode::IntEqual, index, emit.word(i));
        choices.push_back(
            {isPicked ? emit(Opcode::And, isPicked, isThis) : isThis, offset + (i * stride)});
      }
    }
    pointer.choices = std::move(choices);
  } else {
    const Register step = stride == 1 ? index : emit(Opcode::IntMultiply, index, emit.word(stride));
    pointer.indexed = pointer.indexed ? emit(Opcode::IntAdd, pointer.indexed, step) : step;
  }
  return pointer;
}

Register loadScalar(Lowering& lowering, const Pointer& pointer, uint32_t scalar) {
  const uint32_t at = pointer.offset + scalar;
  if (pointer.kind == Pointer::Kind::Rows) {
    return lowering.emit.effect(Opcode::Fetch, {lowering.furtherOffset(pointer)}, at, 1)[0];
  }
  Register result;
  for (const auto [isPicked, offset] : pointer.choices) {
    const Register held = lowering.variables.load(at + offset);
    result = result ? lowering.emit(Opcode::Select, result, held, isPicked) : held;
  }
  return result;
}

void storeScalar(Lowering& lowering, const Pointer& pointer, uint32_t scalar, Register value) {
  const uint32_t at = pointer.offset + scalar;
  if (pointer.kind == Pointer::Kind::Rows) {
    lowering.emit.effect(Opcode::Put, {lowering.furtherOffset(pointer), value}, at);
    return;
  }
  Variables& variables = lowering.variables;
  for (const auto [isPicked, offset] : pointer.choices) {
    variables.store(
        at + offset,
        isPicked ? lowering.emit(Opcode::Select, variables.load(at + offset), value, isPicked)
                 : value);
  }
}

/// The element of a constant array that an index picks, from a table that all lanes share.
Scalars lookUp(Lowering& lowering, const Scalars& array, const ir::Type& type, ir::ValueId index) {
  Emitter& emit = lowering.emit;
  Code& code = lowering.code;
  const auto [table, isNew] = lowering.tables.try_emplace(
      array, static_cast<uint32_t>(code.constants.size() * sizeof(Word)));
  if (isNew) {
    for (const Register scalar : array) code.constants.push_back(*emit[scalar].constant);
  }
  Scalars element(array.size() / type.count);
  const Register start =
      emit(Opcode::IntMultiply, clampedIndex(lowering, index, emit.word(type.count)),
           emit.word(static_cast<Word>(element.size() * sizeof(Word))));
  const uint32_t buffer = bufferIndex(code, {Buffer::Kind::Constants});
  for (uint32_t i = 0; i < element.size(); ++i) {
    const BufferAccess access{buffer, table->second + (i * uint32_t{sizeof(Word)})};
    element[i] = emit.pure(Opcode::Read, {start}, addTo(code.accesses, access));
  }
  return element;
}

}  // namespace

Pointer declareVariable(Lowering& lowering, ir::TypeId type, const Scalars* initial) {
  if (!holdsArray(lowering.module.types, type)) {
    const Variable variable = lowering.variables.declare(
        initial != nullptr ? *initial : lowering.zeros(type), lowering.emit.depth());
    return {.type = type, .offset = variable.first, .variable = variable};
  }
  const uint32_t rows = lowering.module.types.scalarCount(type);
  if (rows > kMostScalars - lowering.arrayRowsInUse) {
    throw lowering.module.sources.error(
        lowering.module[lowering.current].span,
        fmt::format("the simulator holds at most {} scalars in one invocation's arrays",
                    kMostScalars));
  }
  Pointer pointer{.kind = Pointer::Kind::Rows, .type = type, .offset = lowering.arrayRowsInUse};
  lowering.arrayRowsInUse += rows;
  lowering.code.arrayRows = std::max(lowering.code.arrayRows, lowering.arrayRowsInUse);
  // Idle lanes too, since a derivative can see what they read.
  lowering.emit.effect(Opcode::Clear, {lowering.emit.word(rows)}, pointer.offset);
  if (initial != nullptr) store(lowering, pointer, *initial, {});
  return pointer;
}

Pointer lowerPointerPart(Lowering& lowering, const ir::Instruction& instruction) {
  const Pointer& whole = lowering.pointers.at(instruction.operands[0]);
  return instruction.op == ir::Op::Member
             ? memberOf(lowering.module.types, whole, instruction.immediate)
             : elementOf(lowering, whole, instruction.operands[1]);
}

Scalars lowerValuePart(Lowering& lowering, const ir::Instruction& instruction) {
  const ir::Types& types = lowering.module.types;
  const ir::TypeId type = lowering.module[instruction.operands[0]].type;
  const Scalars& whole = lowering.scalarsOf(instruction.operands[0]);
  const uint32_t size = types.scalarCount(instruction.type);
  const auto part = [&](uint32_t first) {
    return Scalars(whole.begin() + first, whole.begin() + first + size);
  };
  if (instruction.op == ir::Op::Member)
    return part(scalarsBefore(types, type, instruction.immediate));

  const ir::ValueId index = instruction.operands[1];
  const auto constantIn = [&](Register scalar) { return lowering.emit[scalar].constant; };
  const Word known = constantIn(lowering.scalarsOf(index)[0]).value_or(UINT32_MAX);
  if (known < types[type].count) return part(known * size);
  if (std::ranges::all_of(whole, [&](Register scalar) { return constantIn(scalar).has_value(); })) {
    return lookUp(lowering, whole, types[type], index);
  }
  const uint32_t rowsBefore = lowering.arrayRowsInUse;
  const Pointer copy = declareVariable(lowering, type, &whole);
  lowering.arrayRowsInUse = rowsBefore;
  return load(lowering, elementOf(lowering, copy, index));
}

Scalars load(Lowering& lowering, const Pointer& pointer) {
  if (pointer.kind == Pointer::Kind::Bytes) return readBytes(lowering, pointer);
  Scalars value(lowering.module.types.scalarCount(pointer.type));
  for (uint32_t i = 0; i < value.size(); ++i) value[i] = loadScalar(lowering, pointer, i);
  return value;
}

void store(Lowering& lowering, const Pointer& pointer, const Scalars& value,
           ir::Swizzle components) {
  if (pointer.kind != Pointer::Kind::Bytes) {
    for (uint32_t i = 0; i < value.size(); ++i) {
      storeScalar(lowering, pointer, components.empty() ? i : components[i], value[i]);
    }
    return;
  }
  if (components.empty()) return writeBytes(lowering, pointer, value);
  const ir::Types& types = lowering.module.types;
  for (uint32_t i = 0; i < value.size(); ++i) {
    Pointer component = pointer;
    component.type = types[pointer.type].element;
    component.offset += components[i] * layoutOf(types, component.type, pointer.packing).size;
    writeBytes(lowering, component, {value[i]});
  }
}

}  // namespace matiz::sim
