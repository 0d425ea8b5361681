#pragma once

// Texels to and from the words that shaders compute with: floats, or integers for integer formats.
// Depth is a float in the first channel, and stencil an integer in the second.

#include <array>
#include <cstddef>
#include <cstdint>

#include "ir/texture_format.hpp"
#include "sim/lanes.hpp"

namespace matiz::sim {

/// Unpacks `count` texels that lie side by side, into one array for each channel. Absent channels
/// are 0, and alpha 1. A null array is skipped. `count` is a multiple of kGroupLanes.
void unpackTexels(ir::TextureFormat format, const std::byte* texels, uint32_t count,
                  const std::array<Word*, 4>& channels);

/// The reverse. It clamps and rounds as a GPU does when it writes a target. A null array is zeros.
void packTexels(ir::TextureFormat format, const std::array<const Word*, 4>& channels,
                uint32_t count, std::byte* texels);

}  // namespace matiz::sim
