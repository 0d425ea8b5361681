#pragma once

#include <array>
#include <map>
#include <optional>

#include "ir/module.hpp"

namespace matiz::transform {

/// A texture that will be bound with each side divided by 2 to the power of `shift`.
struct Shrink {
  uint32_t shift = 0;
  /// Sample `shift` levels higher, where the mip choice would otherwise undo the shrinking.
  bool keepsLevel = false;
  /// What the shader is told its size is. Where not given, the bound size scaled back up.
  std::optional<std::array<uint32_t, 3>> originalSize;

  auto operator<=>(const Shrink&) const = default;
};

using Shrinks = std::map<ir::GlobalId, Shrink>;

/// Makes a stage read the same places of smaller textures: integer coordinates are scaled, and
/// size queries answer as before. Needs separateCallTree.
void shrinkTextures(ir::Module& module, ir::EntryPoint& entry, const Shrinks& shrinks);

}  // namespace matiz::transform
