#pragma once

// The vector code behind TextureUnit. It filters as GPUs do, with positions between texels and
// between levels rounded to 1/256. It uses no fused or approximate instruction, so its results are
// the same on every instruction set.

#include <cstdint>
#include <vector>

#include "frame/resources.hpp"
#include "ir/type.hpp"
#include "sim/lanes.hpp"
#include "sim/memory/kernels/layout.hpp"
#include "sim/memory/line_set.hpp"
#include "sim/memory/memory.hpp"
#include "sim/memory/texture_operands.hpp"

namespace matiz::sim {

struct BoundTexture {
  ir::TextureType type;
  TexelLayout layout;
  std::vector<Surface> levels;  ///< Of the view.
  uint32_t firstLayer = 0;
  uint32_t layers = 1;  ///< A cube is one.
  frame::Sampler sampler;
};

// `lines` is null, or has a set for each of the view's levels.

void sampleTexels(const BoundTexture& texture, const TextureOperands& operands,
                  const ActiveLanes& lanes, LineSet* lines);
void gatherTexels(const BoundTexture& texture, const TextureOperands& operands,
                  const ActiveLanes& lanes, LineSet* lines);
/// A texel that does not exist reads as zeros.
void loadTexels(const BoundTexture& texture, const TextureOperands& operands,
                const ActiveLanes& lanes, LineSet* lines, LaneMask& outside);

}  // namespace matiz::sim
