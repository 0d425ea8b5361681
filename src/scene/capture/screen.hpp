#pragma once

#include <set>

#include "scene/scene.hpp"

namespace matiz::scene::capture {

/// Works out from one frame which textures would change their size with the canvas's, and lists
/// among the assumptions those that could be either. `targets` are those that the application could
/// draw to, even if this frame does not.
void markScreenTextures(Scene& scene, const std::set<frame::TextureId>& targets);

}  // namespace matiz::scene::capture
