#pragma once

#include <string>
#include <vector>

#include "scene/load.hpp"

namespace matiz::test {

/// The scene of one GLSL fragment shader called `test.glsl`. `textures` are as for `--texture`.
scene::Scene sceneOf(const std::string& source, const std::vector<std::string>& textures = {},
                     frame::Extent size = {32, 32},
                     ir::TextureFormat format = ir::TextureFormat::RGBA8Unorm);

/// A Shadertoy shader whose `mainImage(out vec4 color, vec2 p)` has this body.
std::string mainImage(const std::string& body, const std::string& before = "");

/// The pipeline of a frame's first draw.
const frame::RenderPipeline& firstPipeline(const frame::Frame& frame);

}  // namespace matiz::test
