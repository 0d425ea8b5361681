#pragma once

// Scenes of one pass that draws one model.

#include <string>

#include "scene/options.hpp"
#include "scene/scene.hpp"

namespace matiz::scene::mesh {

/// Finishes `scene`, which has the targets of `pass`, by drawing `options.mesh` with `pipeline`.
/// `besideFile` is as for Inputs.
void drawWithShaders(Scene& scene, frame::RenderPass pass, const frame::RenderPipeline& pipeline,
                     const Options& options, const std::string& besideFile);

}  // namespace matiz::scene::mesh
