#pragma once

#include <cstdint>

namespace matiz::sim {

/// Faces are in the order +x, -x, +y, -y, +z, -z.
struct CubeTexel {
  int32_t face = 0;
  int32_t x = 0;
  int32_t y = 0;
};

/// For a texel one step off its face, the one across the seam. Off a corner, where there is none,
/// it gives one of those that meet there.
CubeTexel crossSeam(CubeTexel texel, int32_t side);

}  // namespace matiz::sim
