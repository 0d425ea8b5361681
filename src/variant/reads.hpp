#pragma once

#include <map>

#include "analysis/slice.hpp"
#include "frame/frame.hpp"

namespace matiz::variant {

/// The textures and storage buffers whose contents a shader's result depends on. Each has the
/// channels that steer it: those that decide an address, a branch or a loop count.
std::map<ir::GlobalId, analysis::Parts> resourcesRead(const frame::Shader& shader);

/// The same over all draws or dispatches of a frame's only pass.
struct PassReads {
  std::map<frame::TextureId, analysis::Parts> textures;
  bool readsBuffers = false;
  bool isSteered = false;
};
PassReads readsOf(const frame::Frame& frame);

}  // namespace matiz::variant
