#pragma once

#include <array>
#include <map>
#include <string>

#include "device/gles/context.hpp"
#include "device/gles/object.hpp"

namespace matiz::device::gles {

/// Two stages of GLSL, linked. A driver works on a program until someone asks about it, and on
/// many side by side, so start them all before finishing any.
class Program {
 public:
  struct Uniform {
    GLint location = -1;
    GLenum type = GL_NONE;
    uint32_t count = 1;  ///< Of the elements that the driver has kept.
  };

  Program(std::string vertex, std::string fragment);

  bool isOf(const std::string& vertex, const std::string& fragment) const {
    return sources_[0] == vertex && sources_[1] == fragment;
  }
  /// Waits for the driver. If it refuses, the device Error names `pipeline` and holds its log.
  void finish(const Context& context, std::string_view pipeline);

  GLuint name() const { return program_.name(); }
  /// Null where the driver has found no use for it.
  const Uniform* findUniform(const std::string& name) const;
  /// The binding of a uniform block, likewise.
  std::optional<GLuint> findBlock(const std::string& name) const;

 private:
  std::string log() const;

  std::array<std::string, 2> sources_;
  std::array<Object, 2> shaders_;
  Object program_;
  bool isFinished_ = false;
  std::map<std::string, Uniform> uniforms_;
};

}  // namespace matiz::device::gles
