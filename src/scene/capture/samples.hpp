#pragma once

// Multisampling in a captured frame.

#include <cstdint>

#include "frame/frame.hpp"
#include "scene/scene.hpp"

namespace matiz::scene::capture {

/// A texture with a layer for each sample of `multisampled`, and no contents yet.
frame::Texture layersForSamples(const frame::Texture& multisampled);

/// Nothing can be uploaded to a multisampled texture, so this appends a pass that draws `layers`
/// into its samples.
void drawSamples(frame::Frame& frame, frame::TextureId layers, frame::TextureId multisampled);

/// Gives 1 or 4 samples to the passes that draw the scene: those that follow the screen and test
/// depth or are multisampled already. One that cannot change is listed among the assumptions.
void setSamples(Scene& scene, uint32_t samples);

}  // namespace matiz::scene::capture
