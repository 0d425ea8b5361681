#pragma once

// What a step's draws or dispatches bind for their shaders.

#include <vector>

#include "frame/passes.hpp"
#include "ir/layout.hpp"

namespace matiz::variant {

using frame::ShaderUse;

/// The shaders that `frame.steps[step]` runs at `stage`, each once.
std::vector<const frame::Shader*> shadersOf(const frame::Frame& frame, size_t step,
                                            ir::Stage stage);

/// The texture that is bound to one of a shader's globals. No id if that is no texture.
frame::TextureId boundTexture(const ShaderUse& use, ir::GlobalId global);

/// A field of a uniform, and where it is bound.
struct UniformField {
  ir::Field field;
  const ir::Type* type;  ///< The field's.
  frame::BufferRange range;

  /// Where each of its scalars is in the buffer: by element, column and row.
  std::vector<uint64_t> scalarOffsets() const;
};
/// Of the uniforms that the shader reaches.
std::vector<UniformField> uniformFields(const ShaderUse& use);

}  // namespace matiz::variant
