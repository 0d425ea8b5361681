#include "analysis/demand.hpp"

#include <algorithm>

namespace matiz::analysis {
namespace {

using namespace ir;
using Use = std::function<void(ValueId, Parts)>;

void demandVectorParts(const Module& module, const Instruction& construct, Parts demand,
                       const Use& use) {
  uint32_t first = 0;
  for (const ValueId part : construct.operands) {
    const uint32_t width = module.typeOf(part).width;
    use(part, (demand >> first) & ((1U << width) - 1));
    first += width;
  }
}

void demandConstructed(const Module& module, const Instruction& construct, Parts demand,
                       const Use& use) {
  const TypeKind kind = module[construct.type].kind;
  if (kind == TypeKind::Vector && construct.operands.size() > 1) {
    demandVectorParts(module, construct, demand, use);
    return;
  }
  const bool isOneEach = kind == TypeKind::Struct || kind == TypeKind::Array;
  for (size_t i = 0; i < construct.operands.size(); ++i) {
    if (!isOneEach || (demand & partBit(i)) != 0) use(construct.operands[i], kAllParts);
  }
}

}  // namespace

Parts partBit(uint64_t index) {
  return static_cast<Parts>(1U << std::min<uint64_t>(index, 7));
}

void demandOperands(const Module& module, const Instruction& instruction, Parts demand,
                    const Use& use) {
  const Operands& operands = instruction.operands;
  switch (instruction.op) {
    case Op::Construct: demandConstructed(module, instruction, demand, use); return;
    case Op::Member: use(operands[0], partBit(instruction.immediate)); return;
    case Op::Swizzle:
      for (uint32_t i = 0; i < instruction.swizzle().size(); ++i) {
        if ((demand & partBit(i)) != 0) use(operands[0], partBit(instruction.swizzle()[i]));
      }
      return;
    case Op::Index: {
      const Constant* index = module.asConstant(operands[1]);
      use(operands[0], index != nullptr ? partBit(index->scalars[0].bits) : kAllParts);
      use(operands[1], kAllParts);
      return;
    }
    default: {
      const bool passesThrough = instruction.op == Op::Let || isComponentwise(instruction.op);
      for (const ValueId operand : operands) {
        const bool isScalar = module.typeOf(operand).kind == TypeKind::Scalar;
        use(operand, passesThrough && !isScalar ? demand : kAllParts);
      }
    }
  }
}

}  // namespace matiz::analysis
