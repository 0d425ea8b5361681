#pragma once

// Owners of GL objects. Each is made and destroyed while its context is current.

#include <utility>

#include <epoxy/gl.h>

namespace matiz::device::gles {

class Object {
 public:
  using Release = void (*)(GLsizei, const GLuint*);

  Object() = default;
  Object(GLuint name, Release release) : name_(name), release_(release) {}
  /// From a pair such as glGenBuffers and glDeleteBuffers.
  Object(void (*generate)(GLsizei, GLuint*), Release release) : release_(release) {
    generate(1, &name_);
  }
  Object(Object&& other) noexcept { *this = std::move(other); }
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(release_, other.release_);
    return *this;
  }
  ~Object() {
    if (name_ != 0) release_(1, &name_);
  }

  GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
  Release release_ = nullptr;
};

/// A new framebuffer, bound to `target`.
inline Object bindNewFramebuffer(GLenum target) {
  Object framebuffer(glGenFramebuffers, glDeleteFramebuffers);
  glBindFramebuffer(target, framebuffer.name());
  return framebuffer;
}

}  // namespace matiz::device::gles
