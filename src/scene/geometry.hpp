#pragma once

#include <optional>

#include "scene/scene.hpp"

namespace matiz::scene {

/// Gives the user's vertex shader something to draw: a quad that fills the screen, its attributes
/// guessed by name, or the vertices that a shader without attributes makes by itself.
/// A `vertexCount` beyond the quad's six draws it again and again.
void addGeometry(Scene& scene, frame::RenderPipeline& pipeline, frame::Draw& draw,
                 std::optional<uint32_t> vertexCount);

}  // namespace matiz::scene
