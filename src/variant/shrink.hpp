#pragma once

#include <map>

#include "frame/frame.hpp"

namespace matiz::variant {

/// Divides each side of a texture by 2 to the power of `shift`, rounding up. The only pass's views
/// of it keep to the mip levels that are left.
///
/// Texels are picked, not averaged: averaging would flatten the content, and with it whatever
/// branches and addresses the shader derives from it.
void shrinkTexture(frame::Frame& frame, frame::TextureId id, uint32_t shift);

enum class MipChoice : uint8_t {
  Free,    ///< As the hardware picks it, for a target that shrinks along with its inputs.
  Raised,  ///< As many levels above the one really used as the texture shrank.
};

/// Shrinks textures that the only pass reads, each by its shift, and adapts its shaders.
void shrinkInputs(frame::Frame& frame, const std::map<frame::TextureId, uint32_t>& shifts,
                  MipChoice mipChoice);

}  // namespace matiz::variant
