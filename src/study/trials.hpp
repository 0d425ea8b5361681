#pragma once

#include <span>
#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace matiz::study {

/// A scene in other circumstances, in which a rewrite must hold too.
struct Trial {
  std::string description;  ///< Follows "the image changes": "at time 7.3".
  frame::Frame frame;
};

/// Those that need no more than the scene: its other views and guesses, and the uniforms that its
/// shading reads moved from their values. `fixedUniforms` are left alone.
std::vector<Trial> trialsOf(const scene::Scene& scene, std::span<const std::string> fixedUniforms);

}  // namespace matiz::study
