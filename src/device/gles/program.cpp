#include "device/gles/program.hpp"

namespace matiz::device::gles {
namespace {

GLint propertyOf(GLuint program, GLenum property) {
  GLint value = 0;
  glGetProgramiv(program, property, &value);
  return value;
}

std::string logOf(GLuint object, void (*getLog)(GLuint, GLsizei, GLsizei*, GLchar*)) {
  std::array<char, 2048> text{};
  getLog(object, text.size(), nullptr, text.data());
  return text.data();
}

}  // namespace

Program::Program(std::string vertex, std::string fragment)
    : sources_{std::move(vertex), std::move(fragment)},
      program_(glCreateProgram(), [](GLsizei, const GLuint* name) { glDeleteProgram(*name); }) {
  constexpr GLenum kStages[] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER};
  for (size_t i = 0; i < shaders_.size(); ++i) {
    shaders_[i] = {glCreateShader(kStages[i]),
                   [](GLsizei, const GLuint* name) { glDeleteShader(*name); }};
    const char* text = sources_[i].c_str();
    glShaderSource(shaders_[i].name(), 1, &text, nullptr);
    glCompileShader(shaders_[i].name());
    glAttachShader(name(), shaders_[i].name());
  }
  glLinkProgram(name());
}

void Program::finish(const Context& context, std::string_view pipeline) {
  if (isFinished_) return;
  if (propertyOf(name(), GL_LINK_STATUS) == GL_FALSE) {
    throw deviceError("{} could not build pipeline '{}': {}", context.info().name, pipeline, log());
  }
  std::string buffer(propertyOf(name(), GL_ACTIVE_UNIFORM_MAX_LENGTH), '\0');
  for (GLint i = 0, end = propertyOf(name(), GL_ACTIVE_UNIFORMS); i < end; ++i) {
    GLsizei length = 0;
    GLint count = 0;
    GLenum type = GL_NONE;
    glGetActiveUniform(name(), i, buffer.size(), &length, &count, &type, buffer.data());
    std::string path = buffer.substr(0, length);
    if (path.ends_with("[0]")) path.resize(path.size() - 3);
    const GLint location = glGetUniformLocation(name(), path.c_str());
    if (location >= 0) uniforms_[path] = {location, type, static_cast<uint32_t>(count)};
  }
  for (GLint i = 0, end = propertyOf(name(), GL_ACTIVE_UNIFORM_BLOCKS); i < end; ++i) {
    glUniformBlockBinding(name(), i, i);
  }
  context.check(fmt::format("build pipeline '{}'", pipeline));
  isFinished_ = true;
}

const Program::Uniform* Program::findUniform(const std::string& name) const {
  const auto found = uniforms_.find(name);
  return found == uniforms_.end() ? nullptr : &found->second;
}

std::optional<GLuint> Program::findBlock(const std::string& name) const {
  const GLuint index = glGetUniformBlockIndex(program_.name(), name.c_str());
  return index == GL_INVALID_INDEX ? std::nullopt : std::optional(index);
}

std::string Program::log() const {
  std::string text;
  for (const Object& shader : shaders_) text += logOf(shader.name(), glGetShaderInfoLog);
  text += logOf(name(), glGetProgramInfoLog);
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

}  // namespace matiz::device::gles
