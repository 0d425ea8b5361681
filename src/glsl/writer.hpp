#pragma once

#include <map>
#include <string>

#include "ir/module.hpp"
#include "matiz/reflection.hpp"

namespace matiz::glsl {

struct WriteOptions {
  /// Values for overrides, in place of their defaults. Each override is a `#define`.
  std::map<std::string, double> overrides;
  /// The stage will be linked with one that another call wrote. Varyings are then named by their
  /// location, and no uniform has a name that the other stage could also use.
  bool isSeparate = false;
};

struct Output {
  std::string vertex;  ///< Empty where the module has no such stage; `fragment` likewise.
  std::string fragment;
  Reflection reflection;
};

/// Writes a module of at most one vertex and one fragment entry point as GLSL ES 3.00, in GL's
/// coordinates. What that cannot express, such as compute, is an input Error that names it.
///
/// The reflection's offsets and strides are those of the IR's buffers, so that one buffer's bytes
/// serve both languages. A GLSL uniform block stays a block; all other uniforms are loose.
Output write(ir::Module module, const WriteOptions& options = {});

}  // namespace matiz::glsl
