// Sends each instruction that is no control flow to the file of its topic.

#include "sim/shader/lower/lowering.hpp"

namespace matiz::sim {
namespace {

using ir::Op;

Scalars lowerByComponent(Lowering& lowering, const ir::Instruction& instruction) {
  if (has(instruction.op, ir::kUsesQuad)) lowering.useQuads();
  const ir::ScalarKind kind = lowering.module.typeOf(instruction.operands[0]).scalar;
  Scalars result(lowering.module.types.scalarCount(instruction.type));
  for (size_t i = 0; i < result.size(); ++i) {
    std::array<Register, 4> parts{};
    for (size_t k = 0; k < instruction.operands.size(); ++k) {
      const Scalars& operand = lowering.scalarsOf(instruction.operands[k]);
      parts[k] = operand[operand.size() == 1 ? 0 : i];
    }
    if (instruction.op == Op::Select) {
      result[i] = lowering.emit(Opcode::Select, parts[0], parts[1], parts[2]);
    } else if (isFloat(kind)) {
      result[i] = lowerFloat(lowering, instruction.op, {parts[0], parts[1], parts[2]});
    } else {
      result[i] = lowerInteger(lowering, instruction.op, kind == ir::ScalarKind::Int, parts);
    }
  }
  return result;
}

Scalars lowerArithmetic(Lowering& lowering, const ir::Instruction& instruction) {
  std::optional<Scalars> result = lowerConversion(lowering, instruction);
  if (!result) result = lowerGeometry(lowering, instruction);
  if (!result) result = lowerByComponent(lowering, instruction);
  if (lowering.module[instruction.type].scalar == ir::ScalarKind::Half) {
    for (Register& part : *result) part = lowerFloat(lowering, Op::QuantizeToHalf, {part});
  }
  return std::move(*result);
}

Scalars lowerConstruct(Lowering& lowering, const ir::Instruction& instruction) {
  Scalars result;
  for (const ir::ValueId operand : instruction.operands) {
    const Scalars& part = lowering.scalarsOf(operand);
    result.insert(result.end(), part.begin(), part.end());
  }
  result.resize(lowering.module.types.scalarCount(instruction.type), Register{result[0]});
  return result;
}

Scalars lowerSwizzle(Lowering& lowering, const ir::Instruction& instruction) {
  const Scalars& vector = lowering.scalarsOf(instruction.operands[0]);
  Scalars result(instruction.swizzle().size());
  for (uint32_t i = 0; i < result.size(); ++i) result[i] = vector[instruction.swizzle()[i]];
  return result;
}

Scalars lowerValue(Lowering& lowering, const ir::Instruction& instruction) {
  const auto pointer = [&]() -> const Pointer& {
    return lowering.pointers.at(instruction.operands[0]);
  };
  if (has(instruction.op, ir::kTexture)) return lowerTexture(lowering, instruction);
  if (has(instruction.op, ir::kAtomic)) return lowerAtomic(lowering, instruction);
  switch (instruction.op) {
    case Op::Let: return lowering.scalarsOf(instruction.operands[0]);
    case Op::Load:
    case Op::WorkgroupUniformLoad: return load(lowering, pointer());
    case Op::Store:
      store(lowering, pointer(), lowering.scalarsOf(instruction.operands[1]),
            instruction.swizzle());
      return {};
    case Op::Member:
    case Op::Index: return lowerValuePart(lowering, instruction);
    case Op::ArrayLength: return {arrayLength(lowering, pointer())};
    case Op::Construct: return lowerConstruct(lowering, instruction);
    case Op::Swizzle: return lowerSwizzle(lowering, instruction);
    // A workgroup's lanes run in step.
    case Op::WorkgroupBarrier:
    case Op::StorageBarrier:
    case Op::TextureBarrier: return {};
    default: return lowerArithmetic(lowering, instruction);
  }
}

Pointer lowerPointer(Lowering& lowering, const ir::Instruction& instruction) {
  if (instruction.op == Op::Let) return lowering.pointers.at(instruction.operands[0]);
  if (instruction.op != Op::Variable) return lowerPointerPart(lowering, instruction);
  const Scalars* initial =
      instruction.operands.empty() ? nullptr : &lowering.scalarsOf(instruction.operands[0]);
  return declareVariable(lowering, lowering.module[instruction.type].element, initial);
}

}  // namespace

void lowerSimple(Lowering& lowering, ir::ValueId id) {
  const ir::Instruction& instruction = lowering.module[id];
  lowering.current = id;
  if (isPointerOrHandle(lowering.module[instruction.type])) {
    lowering.pointers[id] = lowerPointer(lowering, instruction);
  } else if (const ir::Constant* constant = lowering.constantOf(id)) {
    lowering.values[id.index] = lowering.scalarsOf(*constant);
  } else {
    lowering.values[id.index] = lowerValue(lowering, instruction);
  }
}

}  // namespace matiz::sim
