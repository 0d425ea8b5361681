#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "glsl/options.hpp"
#include "ir/module.hpp"

namespace matiz::glsl {

struct StageSource {
  SourceFile file;
  /// Where not given, the text decides: what writes `gl_Position` is a vertex shader.
  std::optional<ir::Stage> stage;
};

struct Program {
  ir::Module module;
  /// A Shadertoy shader: its inputs were declared for it, and its fragment stage calls `mainImage`.
  bool isMainImage = false;
};

/// Reads one stage, or links a vertex and a fragment stage, into a module in GL's coordinates.
///
/// All bindings are in group 0: loose uniforms at binding 0, then blocks, textures and their
/// samplers in order of declaration. Every declared uniform is a global, used or not.
Program read(std::span<const StageSource> stages, const ReadOptions& options = {});

}  // namespace matiz::glsl
