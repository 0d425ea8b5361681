#pragma once

#include <map>

#include "analysis/slice.hpp"
#include "frame/frame.hpp"

namespace matiz::variant {

/// The textures whose texels a shader's result depends on. Each has the channels that steer it:
/// those that decide an address, a branch or a loop count.
std::map<ir::GlobalId, analysis::Parts> texturesRead(const frame::Shader& shader);

/// The same over all draws of a frame's only pass.
std::map<frame::TextureId, analysis::Parts> texturesRead(const frame::Frame& frame);

/// The texture that `draw` binds to one of `shader`'s globals. No id if that is no texture.
frame::TextureId boundTexture(const frame::Draw& draw, const frame::Shader& shader,
                              ir::GlobalId global);

}  // namespace matiz::variant
