#include <algorithm>

#include "sim/shader/passes/lifetimes.hpp"
#include "sim/shader/passes/passes.hpp"

namespace matiz::sim {

void computeInPlace(Code& code) {
  const std::vector<Lifetime> lifetimes = lifetimesOf(code);
  const std::vector<std::vector<uint32_t>> writes = writesOf(code);

  std::vector<Register> renamed(code.registers.size());
  // The last position so far at which each register's present contents matter.
  std::vector<uint32_t> busyUntil(code.registers.size());
  uint32_t lastFlow = 0;
  const auto canRename = [&](Register value, Register home, uint32_t at) {
    const RegisterInfo& info = code.registers[value];
    if (info.isHome || info.isPort || info.isInvariant || renamed[value.index]) return false;
    const auto [made, lastUse] = lifetimes[value.index];
    const auto nextWrite = std::ranges::upper_bound(writes[home.index], at);
    return info.isWide == code.registers[home].isWide && made > lastFlow &&
           isArithmetic(code.body[made].opcode) && busyUntil[home.index] <= made &&
           (nextWrite == writes[home.index].end() || *nextWrite > lastUse);
  };
  for (uint32_t at = 0; at < code.body.size(); ++at) {
    const Operation& operation = code.body[at];
    if (isFlow(operation.opcode)) lastFlow = at;
    if (operation.opcode == Opcode::Copy) {
      const Register home = operation.results[0];
      const Register value = operation.operands[0];
      const bool isKept = code.registers[home].isHome || code.registers[home].isPort;
      if (isKept && canRename(value, home, at)) {
        renamed[value.index] = home;
        busyUntil[home.index] = lifetimes[value.index].last;
      }
    }
    const auto mention = [&](Register id) {
      if (id) busyUntil[id.index] = std::max(busyUntil[id.index], at);
    };
    std::ranges::for_each(operation.operands, mention);
    std::ranges::for_each(operation.results, mention);
  }

  const auto rename = [&](Register& id) {
    if (id && renamed[id.index]) id = renamed[id.index];
  };
  for (Operation& operation : code.body) {
    std::ranges::for_each(operation.operands, rename);
    std::ranges::for_each(operation.results, rename);
  }
  std::erase_if(code.body, [](const Operation& operation) {
    return operation.opcode == Opcode::Copy && operation.results == operation.operands;
  });
}

}  // namespace matiz::sim
