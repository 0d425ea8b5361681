#pragma once

#include <array>
#include <cstdint>

#include "sim/lanes.hpp"

namespace matiz::sim {

/// The operands of ir::TextureCall for a batch, in WebGPU's coordinates. Absent ones are null.
struct TextureOperands {
  std::array<const Word*, 3> coordinate{};
  const Word* layer = nullptr;
  const Word* reference = nullptr;
  const Word* level = nullptr;
  const Word* bias = nullptr;
  std::array<const Word*, 3> ddx{};
  std::array<const Word*, 3> ddy{};
  const Word* sample = nullptr;
  std::array<const Word*, 4> texel{};
  std::array<int32_t, 3> offset{};
  uint32_t component = 0;

  /// A channel that the shader does not use is null. None overlaps an operand.
  std::array<Word*, 4> result{};
};

}  // namespace matiz::sim
