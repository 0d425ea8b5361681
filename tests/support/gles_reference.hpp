#pragma once

// An outside judge of pictures: GLSL goes to the GLES 3 driver as it is, and Matiz never reads it.

#include <string>
#include <vector>

#include "frame/image.hpp"

namespace matiz::test {

/// Matrices go by column, and arrays element after element.
struct GlesUniform {
  std::string name;
  std::vector<double> values;
};

/// An upright image for a `sampler2D`: v is 1 at its top row.
struct GlesTexture {
  std::string name;
  frame::Image image;
  frame::Filter filter = frame::Filter::Linear;
  bool mipmapped = false;
  bool repeats = true;
};

/// Uniforms and textures that the shader does not use are ignored.
struct GlesDraw {
  std::string fragment;
  frame::Extent size;
  std::vector<GlesUniform> uniforms;
  std::vector<GlesTexture> textures;
};

/// A draw of a `mainImage` shader, with Shadertoy's inputs declared and set for `time`.
GlesDraw shadertoyDraw(const std::string& source, frame::Extent size, double time);

/// Fills an rgba8unorm target, with no window, and returns it upright. Throws std::runtime_error
/// where there is no driver, or with the driver's log where it refuses the shader.
frame::Image renderOnGles(const GlesDraw& draw);

}  // namespace matiz::test
