#include "sim/shader/passes/passes.hpp"

namespace matiz::sim {

void fuseProducts(Code& code) {
  std::vector<uint32_t> uses(code.registers.size());
  for (const Operation& operation : code.body) {
    // An example of a hazard may show a product, and must not change what is computed.
    if (operation.opcode == Opcode::Check || operation.opcode == Opcode::Watch) continue;
    for (const Register operand : operation.operands) {
      if (operand) ++uses[operand.index];
    }
  }

  std::vector<const Operation*> productIn(code.registers.size());
  for (Operation& operation : code.body) {
    if (operation.opcode == Opcode::Multiply) productIn[operation.results[0].index] = &operation;
    const bool subtracts = operation.opcode == Opcode::Subtract;
    if (!subtracts && operation.opcode != Opcode::Add) continue;
    for (size_t side = 0; side < 2; ++side) {
      const Register term = operation.operands[side];
      const Operation* product = productIn[term.index];
      if (product == nullptr || uses[term.index] > 1 || product->scope != operation.scope) continue;
      operation.operands = {product->operands[0], product->operands[1],
                            operation.operands[1 - side]};
      const Opcode difference = side == 0 ? Opcode::MultiplySubtract : Opcode::SubtractProduct;
      operation.opcode = subtracts ? difference : Opcode::MultiplyAdd;
      break;
    }
  }
}

}  // namespace matiz::sim
