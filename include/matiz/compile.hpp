#pragma once

// From text to text: GLSL or WGSL in, WGSL or GLSL ES 3.00 out.
//
//   const WgslShader shader = compileToWgsl({{"sky.vert", vertex}, {"sky.frag", fragment}});
//
// No file is read. What is wrong in a source, or cannot be said in the target, is an Error.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "matiz/error.hpp"
#include "matiz/reflection.hpp"

namespace matiz {

struct ShaderSource {
  /// For messages. An extension such as `.wgsl` or `.vert` tells the language or the stage; without
  /// one, the text does.
  std::string name;
  std::string text;
};

struct CompileOptions {
  /// GLSL's macros.
  std::map<std::string, std::string> defines{};
  /// The text for GLSL's `#include`, or nothing where there is none of that name.
  std::function<std::optional<std::string>(std::string_view name)> include{};
  /// Those of a WGSL module to translate; all, if empty. GLSL can have only one for each stage.
  std::vector<std::string> entryPoints{};
};

struct WgslShader {
  std::string text;
  Reflection reflection;
};

struct GlslShader {
  std::string vertex;  ///< Empty where the sources have no such stage; `fragment` likewise.
  std::string fragment;
  Reflection reflection;
};

// `sources` is one shader, or a vertex and a fragment shader in one language. A `mainImage` shader
// gains a vertex stage, whose first three vertices cover the target.

WgslShader compileToWgsl(const std::vector<ShaderSource>& sources,
                         const CompileOptions& options = {});
GlslShader compileToGlsl(const std::vector<ShaderSource>& sources,
                         const CompileOptions& options = {});

}  // namespace matiz
