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
  /// The counts of lights that a three.js material asks for, where the options give none.
  std::vector<Define> assumedMacros;
};

/// Reads one stage, or links a vertex and a fragment stage, into a module in GL's coordinates.
///
/// Bindings are in group 0: loose uniforms at binding 0, then blocks, textures and their
/// samplers in order of declaration, around those that a `layout` places. Every declared uniform is
/// a global, used or not, and one with an initialiser has it as its initial value.
Program read(std::span<const StageSource> stages, const ReadOptions& options = {});

}  // namespace matiz::glsl
