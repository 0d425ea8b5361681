#pragma once

#include "matiz/build.hpp"
#include "scene/options.hpp"
#include "scene/scene.hpp"

namespace matiz::api {

/// The scene of one graph. A uniform that `options` does not set has its default, if the graph
/// gives one, and is otherwise guessed.
scene::Scene sceneOf(const tsl::RenderProgram& program, scene::Options options = {});

}  // namespace matiz::api
