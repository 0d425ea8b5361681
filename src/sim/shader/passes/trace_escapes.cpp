#include <algorithm>
#include <utility>

#include "sim/shader/passes/passes.hpp"

namespace matiz::sim {
namespace {

/// Which values that are not finite get through something.
enum Passes : uint8_t { kNeither = 0, kInfinity = 1, kNan = 2, kBoth = 3 };

uint8_t passesThrough(Opcode opcode) {
  static constexpr Passes kByOpcode[] = {
#define MATIZ_ARITHMETIC(id, passes) k##passes,
#include "sim/shader/opcodes.def"
#undef MATIZ_ARITHMETIC
  };
  if (opcode <= Opcode::HalfBitsToFloat) return kByOpcode[static_cast<size_t>(opcode)];
  return opcode <= Opcode::Assign ? kBoth : kNeither;
}

}  // namespace

void traceEscapes(Code& code) {
  if (code.checks.empty()) return;
  std::vector<uint8_t> escapes(code.registers.size());
  uint8_t escapesFromMemory = kNeither;  // All arrays and workgroup memory count as one place.
  bool changed = true;
  const auto add = [&](uint8_t& known, uint8_t more) {
    changed = changed || (more & ~known) != 0;
    known |= more;
  };
  const auto visit = [&](const Operation& operation) {
    uint8_t onward = kNeither;
    for (const Register result : operation.results) onward |= escapes[result.index];
    uint8_t fromOperands = onward & passesThrough(operation.opcode);
    switch (operation.opcode) {
      case Opcode::Watch: fromOperands = kBoth; break;
      case Opcode::Put:
      case Opcode::Write: fromOperands = escapesFromMemory; break;
      case Opcode::Fetch:
      case Opcode::Read: add(escapesFromMemory, onward); break;
      default: break;
    }
    for (const Register operand : operation.operands) {
      if (operand) add(escapes[operand.index], fromOperands);
    }
  };
  while (std::exchange(changed, false)) {
    std::for_each(code.body.rbegin(), code.body.rend(), visit);
    std::for_each(code.prologue.rbegin(), code.prologue.rend(), visit);
  }

  for (const Check& check : code.checks) {
    if (!check.subject) continue;
    HazardSite& site = code.hazards[check.hazard];
    const bool makesInfinity = site.kind == HazardKind::Division || site.kind == HazardKind::Log ||
                               check.predicate == Predicate::NotPositive;
    site.canEscape |= (escapes[check.subject.index] & (makesInfinity ? kBoth : kNan)) != 0;
  }
}

}  // namespace matiz::sim
