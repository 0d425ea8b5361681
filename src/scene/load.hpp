#pragma once

#include <span>
#include <string>

#include "scene/options.hpp"
#include "scene/scene.hpp"
#include "scene/sources.hpp"

namespace matiz::scene {

/// One render or compute pass that runs `sources`, with all that `options` leaves open guessed.
Scene makeScene(const Sources& sources, const Options& options = {});

/// Reads a model, or a shader with its other stage if that sits beside it, and makes its scene.
Scene loadScene(std::span<const std::string> paths, const Options& options = {});

}  // namespace matiz::scene
