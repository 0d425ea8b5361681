#include "device/gles/uniforms.hpp"

#include <bit>
#include <cstring>

#include "base/half.hpp"

namespace matiz::device::gles {
namespace {

// libepoxy's functions are variables, which it changes at their first call.

template <auto* Function>
void setVectors(GLint location, GLsizei count, const void* values) {
  [&]<class Number>(void (*function)(GLint, GLsizei, const Number*)) {
    function(location, count, static_cast<const Number*>(values));
  }(*Function);
}

template <auto* Function>
void setMatrices(GLint location, GLsizei count, const void* values) {
  (*Function)(location, count, GL_FALSE, static_cast<const GLfloat*>(values));
}

struct UniformType {
  GLenum type;
  uint32_t columns;
  uint32_t rows;
  void (*set)(GLint location, GLsizei count, const void* values);
};

constexpr UniformType kUniformTypes[] = {
    {GL_FLOAT, 1, 1, setVectors<&glUniform1fv>},
    {GL_FLOAT_VEC2, 1, 2, setVectors<&glUniform2fv>},
    {GL_FLOAT_VEC3, 1, 3, setVectors<&glUniform3fv>},
    {GL_FLOAT_VEC4, 1, 4, setVectors<&glUniform4fv>},
    {GL_INT, 1, 1, setVectors<&glUniform1iv>},
    {GL_INT_VEC2, 1, 2, setVectors<&glUniform2iv>},
    {GL_INT_VEC3, 1, 3, setVectors<&glUniform3iv>},
    {GL_INT_VEC4, 1, 4, setVectors<&glUniform4iv>},
    {GL_UNSIGNED_INT, 1, 1, setVectors<&glUniform1uiv>},
    {GL_UNSIGNED_INT_VEC2, 1, 2, setVectors<&glUniform2uiv>},
    {GL_UNSIGNED_INT_VEC3, 1, 3, setVectors<&glUniform3uiv>},
    {GL_UNSIGNED_INT_VEC4, 1, 4, setVectors<&glUniform4uiv>},
    {GL_BOOL, 1, 1, setVectors<&glUniform1uiv>},
    {GL_BOOL_VEC2, 1, 2, setVectors<&glUniform2uiv>},
    {GL_BOOL_VEC3, 1, 3, setVectors<&glUniform3uiv>},
    {GL_BOOL_VEC4, 1, 4, setVectors<&glUniform4uiv>},
    {GL_FLOAT_MAT2, 2, 2, setMatrices<&glUniformMatrix2fv>},
    {GL_FLOAT_MAT2x3, 2, 3, setMatrices<&glUniformMatrix2x3fv>},
    {GL_FLOAT_MAT2x4, 2, 4, setMatrices<&glUniformMatrix2x4fv>},
    {GL_FLOAT_MAT3x2, 3, 2, setMatrices<&glUniformMatrix3x2fv>},
    {GL_FLOAT_MAT3, 3, 3, setMatrices<&glUniformMatrix3fv>},
    {GL_FLOAT_MAT3x4, 3, 4, setMatrices<&glUniformMatrix3x4fv>},
    {GL_FLOAT_MAT4x2, 4, 2, setMatrices<&glUniformMatrix4x2fv>},
    {GL_FLOAT_MAT4x3, 4, 3, setMatrices<&glUniformMatrix4x3fv>},
    {GL_FLOAT_MAT4, 4, 4, setMatrices<&glUniformMatrix4fv>},
};

const UniformType& uniformType(GLenum type) {
  for (const UniformType& row : kUniformTypes) {
    if (row.type == type) return row;
  }
  throw internalError("a uniform has the GL type {:#x}", type);
}

/// GLSL ES has no halves: the written uniform is of floats.
GLuint wordAt(const std::byte* bytes, bool isHalf) {
  uint16_t half = 0;
  GLuint word = 0;
  if (!isHalf) {
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }
  std::memcpy(&half, bytes, sizeof half);
  return std::bit_cast<GLuint>(static_cast<float>(fromHalf(half)));
}

}  // namespace

UniformValue::UniformValue(const Program::Uniform& uniform, const Reflection::Field& field,
                           std::span<const std::byte> buffer)
    : uniform_(uniform) {
  const UniformType& type = uniformType(uniform.type);
  const bool isHalf = field.type.starts_with("f16") || field.type == "float16_t";
  const size_t scalarBytes = isHalf ? 2 : 4;
  words_.reserve(size_t{uniform.count} * type.columns * type.rows);
  for (size_t element = 0; element < uniform.count; ++element) {
    for (size_t column = 0; column < type.columns; ++column) {
      const size_t at =
          field.offset + (element * field.arrayStride) + (column * field.matrixStride);
      if (at + (type.rows * scalarBytes) > buffer.size()) {
        throw internalError("uniform '{}' lies outside its buffer", field.name);
      }
      for (size_t row = 0; row < type.rows; ++row) {
        words_.push_back(wordAt(&buffer[at + (row * scalarBytes)], isHalf));
      }
    }
  }
}

UniformValue::UniformValue(const Program::Uniform& uniform, GLuint textureUnit)
    : uniform_{uniform.location, GL_INT}, words_{textureUnit} {}

void UniformValue::set() const {
  uniformType(uniform_.type).set(uniform_.location, uniform_.count, words_.data());
}

}  // namespace matiz::device::gles
