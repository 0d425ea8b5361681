#pragma once

// What three.js r184 puts in front of a material's sources for WebGL.

#include <vector>

#include "glsl/preprocessor.hpp"
#include "ir/module.hpp"

namespace matiz::glsl {

enum class Material : uint8_t {
  None,
  Raw,     ///< A RawShaderMaterial: it declares its own inputs, and is given only macros.
  Shader,  ///< A ShaderMaterial.
};

/// What one stage shows itself to be, once preprocessed as plain GLSL. Only with Dialect::Auto can
/// it be no material.
Material materialOf(const Preprocessed& source, ir::Stage stage, Dialect dialect);

/// The scene's lights are not known, so these count one directional light and nothing else.
std::vector<Define> threeMacros(Material material, ir::Stage stage);
bool countsLights(const Define& macro);

/// The declarations that a ShaderMaterial may use without making them.
SourceFile threePrefix(ir::Stage stage);

}  // namespace matiz::glsl
