#pragma once

#include <span>
#include <vector>

#include "device/gles/program.hpp"
#include "matiz/reflection.hpp"

namespace matiz::device::gles {

/// A value for a loose uniform, packed as GL takes it.
class UniformValue {
 public:
  /// `field` says where in `buffer` its numbers are.
  UniformValue(const Program::Uniform& uniform, const Reflection::Field& field,
               std::span<const std::byte> buffer);
  /// For a sampler.
  UniformValue(const Program::Uniform& uniform, GLuint textureUnit);

  /// Gives it to the program in use.
  void set() const;

 private:
  Program::Uniform uniform_;
  std::vector<GLuint> words_;
};

}  // namespace matiz::device::gles
