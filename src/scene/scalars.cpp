#include "scene/scalars.hpp"

#include <cfloat>
#include <cmath>
#include <cstring>

#include "base/half.hpp"

namespace matiz::scene {

bool holds(ir::ScalarKind kind, double value) {
  const bool isWhole = value == std::trunc(value);
  switch (kind) {
    case ir::ScalarKind::Bool: return value == 0 || value == 1;
    case ir::ScalarKind::Int: return isWhole && value >= INT32_MIN && value <= INT32_MAX;
    case ir::ScalarKind::Uint: return isWhole && value >= 0 && value <= UINT32_MAX;
    default: return std::abs(value) <= FLT_MAX;
  }
}

std::byte* writeScalar(ir::ScalarKind kind, double value, std::byte* to) {
  const auto write = [&](auto bits) {
    std::memcpy(to, &bits, sizeof bits);
    return to + sizeof bits;
  };
  if (kind == ir::ScalarKind::Half) return write(toHalf(value));
  if (kind == ir::ScalarKind::Float) return write(static_cast<float>(value));
  return write(static_cast<uint32_t>(std::llround(value)));
}

}  // namespace matiz::scene
