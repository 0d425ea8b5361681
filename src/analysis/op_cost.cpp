#include "analysis/op_cost.hpp"

#include <algorithm>

#include "analysis/effects.hpp"

namespace matiz::analysis {
namespace {

/// Most GPUs have a quarter as many units for special functions as for multiply-adds.
constexpr uint32_t kSpecialWeight = 4;

/// Whether the operations that the table lists for it are multiply-adds.
bool multipliesAndAdds(ir::Op op) {
  using enum ir::Op;
  return op == MatrixProduct || op == Dot || op == Fma;
}

}  // namespace

OpCost costOf(const ir::Module& module, ir::ValueId id) {
  const ir::Instruction& instruction = module[id];
  const ir::OpInfo& row = info(instruction.op);
  const bool isSpecial = row.costClass == ir::CostClass::Special;
  if (row.costClass != ir::CostClass::Simple && !isSpecial) {
    return {.reads = readsMemory(module, id) ? 1U : 0U};
  }
  uint32_t components = 1;
  bool onFloats = false;
  for (const ir::ValueId operand : instruction.operands) {
    components = std::max(components, module.types.scalarCount(module[operand].type));
    onFloats = onFloats || isFloat(module.typeOf(operand).scalar);
  }
  const auto isMatrix = [&](ir::ValueId operand) {
    return module.typeOf(operand).kind == ir::TypeKind::Matrix;
  };
  if (instruction.op == ir::Op::MatrixProduct &&
      std::ranges::all_of(instruction.operands, isMatrix)) {
    components =
        module.types.scalarCount(instruction.type) * module.typeOf(instruction.operands[0]).count;
  }
  const uint32_t count = row.operations * components;
  return {.operations = count * (isSpecial ? kSpecialWeight : 1),
          .flops = onFloats ? count * (multipliesAndAdds(instruction.op) ? 2 : 1) : 0};
}

}  // namespace matiz::analysis
