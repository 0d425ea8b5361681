#include <algorithm>

#include "sim/shader/passes/lifetimes.hpp"
#include "sim/shader/passes/passes.hpp"

namespace matiz::sim {
namespace {

/// Forwards each copy into a temporary of the same width that `allows(position, result, source)`.
template <class Allows>
void forwardWhere(Code& code, const Allows& allows) {
  std::vector<Register> sourceOf(code.registers.size());
  for (uint32_t at = 0; at < code.body.size(); ++at) {
    Operation& operation = code.body[at];
    if (operation.opcode == Opcode::Copy) {
      const Register result = operation.results[0];
      const Register source = operation.operands[0];
      const RegisterInfo& copy = code.registers[result];
      if (!copy.isHome && !copy.isPort && copy.isWide == code.registers[source].isWide &&
          allows(at, result, source)) {
        sourceOf[result.index] = source;
      }
    }
    for (Register& operand : operation.operands) {
      if (operand && sourceOf[operand.index]) operand = sourceOf[operand.index];
    }
  }
}

}  // namespace

void forwardCopies(Code& code) {
  forwardWhere(code,
               [&](uint32_t, Register, Register source) { return !code.registers[source].isHome; });

  const std::vector<std::vector<uint32_t>> writes = writesOf(code);
  const std::vector<Lifetime> lifetimes = lifetimesOf(code);
  forwardWhere(code, [&](uint32_t at, Register result, Register home) {
    const auto next = std::ranges::upper_bound(writes[home.index], at);
    return code.registers[home].isHome &&
           (next == writes[home.index].end() || *next >= lifetimes[result.index].last);
  });
}

}  // namespace matiz::sim
