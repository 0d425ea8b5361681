#pragma once

#include <array>
#include <cstdint>

#include "sim/lanes.hpp"
#include "sim/shader/code.hpp"

namespace matiz::sim {

struct Step;
using Kernel = void (*)(const Step& step, GroupSet groups);

/// An Operation with the addresses of one thread's registers. It fills one cache line.
struct alignas(64) Step {
  Kernel kernel = nullptr;  ///< Only arithmetic has one.
  Word* result = nullptr;
  std::array<const Word*, 3> operands{};
  /// All ones for a wide operand, and zero for a narrow one, whose one group serves all.
  std::array<uint32_t, 3> spread{};
  uint32_t detail = 0;
  Opcode opcode = Opcode::End;
  bool isWide = false;  ///< Of its result.

  Word at(size_t operand, uint32_t lane) const { return operands[operand][lane & spread[operand]]; }
};

/// For this processor. All instruction sets give the same bits.
Kernel kernelFor(Opcode opcode);

}  // namespace matiz::sim
