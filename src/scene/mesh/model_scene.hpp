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

/// The model at `path`, with its own materials.
Scene makeModelScene(const std::string& path, const Options& options);

}  // namespace matiz::scene::mesh
