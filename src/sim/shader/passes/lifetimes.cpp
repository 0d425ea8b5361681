#include "sim/shader/passes/lifetimes.hpp"

#include <algorithm>

namespace matiz::sim {

std::vector<Lifetime> lifetimesOf(const Code& code) {
  std::vector<uint32_t> repeatOf(code.flows.size());
  for (uint32_t at = 0; at < code.body.size(); ++at) {
    const Operation& operation = code.body[at];
    if (operation.opcode == Opcode::Repeat) repeatOf[code.flows[operation.detail].target] = at;
  }

  std::vector<Lifetime> lifetimes(code.registers.size());
  std::vector<Lifetime> loops;  // Outermost first.
  for (uint32_t at = 0; at < code.body.size(); ++at) {
    const Operation& operation = code.body[at];
    if (operation.opcode == Opcode::Open && repeatOf[operation.detail] != 0) {
      loops.push_back({at, repeatOf[operation.detail]});
    }
    const auto mention = [&](Register id) {
      if (!id) return;
      Lifetime& lifetime = lifetimes[id.index];
      lifetime.first = std::min(lifetime.first, at);
      const auto loop = std::ranges::upper_bound(loops, lifetime.first, {}, &Lifetime::first);
      lifetime.last = std::max(lifetime.last, loop == loops.end() ? at : loop->last);
    };
    std::ranges::for_each(operation.operands, mention);
    std::ranges::for_each(operation.results, mention);
    if (operation.opcode == Opcode::Repeat) loops.pop_back();
  }
  return lifetimes;
}

std::vector<std::vector<uint32_t>> writesOf(const Code& code) {
  std::vector<std::vector<uint32_t>> writes(code.registers.size());
  for (uint32_t at = 0; at < code.body.size(); ++at) {
    for (const Register id : code.body[at].results) {
      if (!id) continue;
      if (code.registers[id].isHome || code.registers[id].isPort) writes[id.index].push_back(at);
    }
  }
  return writes;
}

}  // namespace matiz::sim
