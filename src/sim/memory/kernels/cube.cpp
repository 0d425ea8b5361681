#include "sim/memory/kernels/cube.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace matiz::sim {
namespace {

using Direction = std::array<int32_t, 3>;

/// The directions of a face's x and y, and its normal.
struct FaceAxes {
  Direction x;
  Direction y;
  Direction out;
};

constexpr std::array<FaceAxes, 6> kFaces{{
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}},
    {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
    {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},
    {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
}};

int32_t dot(const Direction& a, const Direction& b) {
  return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
}

}  // namespace

CubeTexel crossSeam(CubeTexel texel, int32_t side) {
  const auto isOn = [&](int32_t at) { return at >= 0 && at < side; };
  if (isOn(texel.x) && isOn(texel.y)) return texel;
  if (!isOn(texel.x)) texel.y = std::clamp(texel.y, 0, side - 1);

  // In half texels from the cube's centre, the texel once it is folded over the edge.
  const FaceAxes& from = kFaces[texel.face];
  const int32_t x = std::clamp((2 * texel.x) + 1 - side, -side, side);
  const int32_t y = std::clamp((2 * texel.y) + 1 - side, -side, side);
  Direction at;
  int32_t face = 0;
  for (int32_t i = 0; i < 3; ++i) {
    at[i] = (x * from.x[i]) + (y * from.y[i]) + ((side - 1) * from.out[i]);
    if (std::abs(at[i]) == side) face = (2 * i) + (at[i] < 0 ? 1 : 0);
  }
  const FaceAxes& to = kFaces[face];
  return {face, (dot(at, to.x) + side - 1) / 2, (dot(at, to.y) + side - 1) / 2};
}

}  // namespace matiz::sim
