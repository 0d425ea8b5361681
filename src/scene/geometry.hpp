#pragma once

#include <vector>

#include "scene/options.hpp"
#include "scene/scene.hpp"
#include "transform/vertex_meaning.hpp"

namespace matiz::scene {

struct GuessedAttribute {
  ir::GlobalId global;
  transform::VertexMeaning meaning;
};

/// Where no name says "position", the first vector of floats is.
std::vector<GuessedAttribute> guessAttributes(const frame::Shader& shader);

/// Gives the user's vertex shader something to draw: a quad that fills the screen, its attributes
/// guessed by name, or the vertices that a shader without attributes makes by itself.
/// A WGSL shader that has attributes and also reads the vertex index makes a shape for each
/// instance, and gets a grid of them. A vertex count beyond the quad's six draws it again and
/// again.
void addGeometry(Scene& scene, frame::RenderPipeline& pipeline, frame::Draw& draw,
                 const Options& options);

}  // namespace matiz::scene
