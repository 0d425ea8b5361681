#include "support/gles_reference.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <epoxy/egl.h>
#include <epoxy/gl.h>

namespace matiz::test {
namespace {

constexpr const char* kShadertoyPrelude = R"(#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
uniform vec3 iResolution, iChannelResolution[4];
uniform float iTime, iTimeDelta, iFrameRate, iSampleRate, iChannelTime[4];
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
out vec4 shadertoyColour;
#define iGlobalTime iTime
#define texture2D texture
#line 1
)";

constexpr const char* kShadertoyMain = R"(
void main() {
  vec4 shadertoyResult = vec4(0.0);
  mainImage(shadertoyResult, gl_FragCoord.xy);
  shadertoyColour = vec4(shadertoyResult.rgb, 1.0);
})";

constexpr const char* kVertex100 = "attribute vec4 corner; void main() { gl_Position = corner; }";
constexpr const char* kVertex300 =
    "#version 300 es\nin vec4 corner; void main() { gl_Position = corner; }";

EGLDisplay openDisplay() {
  std::array<EGLDeviceEXT, 8> devices{};
  EGLint count = 0;
  if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
    eglQueryDevicesEXT(devices.size(), devices.data(), &count);
  }
  for (EGLint i = 0; i < count; ++i) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr);
    if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE) return display;
  }
  throw std::runtime_error("no EGL device: install libegl1, libgles2 and libgl1-mesa-dri");
}

/// A fresh context, which takes all that was made in it along when it goes.
class Context {
 public:
  Context() {
    static EGLDisplay display = openDisplay();
    display_ = display;
    constexpr EGLint kAttributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    eglBindAPI(EGL_OPENGL_ES_API);
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kAttributes);
    if (context_ == EGL_NO_CONTEXT) throw std::runtime_error("the EGL device has no GLES 3");
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
  }

 private:
  EGLDisplay display_;
  EGLContext context_;
};

void attach(GLuint program, GLenum stage, const char* source) {
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, nullptr);
  glCompileShader(shader);
  GLint isCompiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &isCompiled);
  if (isCompiled == 0) {
    std::array<char, 4096> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    throw std::runtime_error(log.data());
  }
  glAttachShader(program, shader);
}

GLuint link(const std::string& fragment) {
  const GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, fragment.starts_with("#version 300") ? kVertex300 : kVertex100);
  attach(program, GL_FRAGMENT_SHADER, fragment.c_str());
  glBindAttribLocation(program, 0, "corner");
  glLinkProgram(program);
  GLint isLinked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &isLinked);
  if (isLinked == 0) {
    std::array<char, 4096> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw std::runtime_error(log.data());
  }
  return program;
}

void setUniform(GLuint program, const GlesUniform& uniform) {
  const char* name = uniform.name.c_str();
  const GLint at = glGetUniformLocation(program, name);
  if (at < 0) return;
  GLuint index = 0;
  GLint type = 0;
  glGetUniformIndices(program, 1, &name, &index);
  glGetActiveUniformsiv(program, 1, &index, GL_UNIFORM_TYPE, &type);

  const std::vector<GLfloat> floats(uniform.values.begin(), uniform.values.end());
  const std::vector<GLint> ints(uniform.values.begin(), uniform.values.end());
  const auto count = static_cast<GLsizei>(floats.size());
  switch (type) {
    case GL_INT: return glUniform1iv(at, count, ints.data());
    case GL_BOOL:
    case GL_FLOAT: return glUniform1fv(at, count, floats.data());
    case GL_FLOAT_VEC2: return glUniform2fv(at, count / 2, floats.data());
    case GL_FLOAT_VEC3: return glUniform3fv(at, count / 3, floats.data());
    case GL_FLOAT_VEC4: return glUniform4fv(at, count / 4, floats.data());
    case GL_FLOAT_MAT2: return glUniformMatrix2fv(at, count / 4, GL_FALSE, floats.data());
    case GL_FLOAT_MAT3: return glUniformMatrix3fv(at, count / 9, GL_FALSE, floats.data());
    case GL_FLOAT_MAT4: return glUniformMatrix4fv(at, count / 16, GL_FALSE, floats.data());
    default: throw std::runtime_error("the reference cannot set the type of " + uniform.name);
  }
}

/// GL keeps the bottom row first.
frame::Image upsideDown(frame::Image image) {
  const auto rowBytes = std::ssize(image.bytes) / image.size.height;
  const auto row = [&](uint32_t y) { return image.bytes.begin() + (y * rowBytes); };
  for (uint32_t y = 0; y < image.size.height / 2; ++y) {
    std::swap_ranges(row(y), row(y + 1), row(image.size.height - 1 - y));
  }
  return image;
}

void bindTexture(GLuint program, GLint unit, const GlesTexture& texture) {
  const frame::Image image = upsideDown(texture.image);
  if (image.format != ir::TextureFormat::RGBA8Unorm) {
    throw std::runtime_error("the reference takes only rgba8unorm textures");
  }
  GLuint handle = 0;
  glGenTextures(1, &handle);
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, handle);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.size.width, image.size.height, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, image.bytes.data());
  if (texture.mipmapped) glGenerateMipmap(GL_TEXTURE_2D);

  const GLint filter = texture.filter == frame::Filter::Linear ? GL_LINEAR : GL_NEAREST;
  const GLint wrap = texture.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                  texture.mipmapped ? GL_LINEAR_MIPMAP_LINEAR : filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  glUniform1i(glGetUniformLocation(program, texture.name.c_str()), unit);
}

void bindTarget(frame::Extent size) {
  GLuint colour = 0;
  glGenRenderbuffers(1, &colour);
  glBindRenderbuffer(GL_RENDERBUFFER, colour);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
  glViewport(0, 0, size.width, size.height);
  glDisable(GL_DITHER);
  glClear(GL_COLOR_BUFFER_BIT);
}

}  // namespace

GlesDraw shadertoyDraw(const std::string& source, frame::Extent size, double time) {
  return {.fragment = kShadertoyPrelude + source + kShadertoyMain,
          .size = size,
          .uniforms = {{"iResolution", {1.0 * size.width, 1.0 * size.height, 1}},
                       {"iTime", {time}},
                       {"iChannelTime", {time, time, time, time}},
                       {"iFrame", {std::round(60 * time)}},
                       {"iTimeDelta", {1.0 / 60}},
                       {"iFrameRate", {60}},
                       {"iSampleRate", {44100}}}};
}

frame::Image renderOnGles(const GlesDraw& draw) {
  const Context context;
  const GLuint program = link(draw.fragment);
  glUseProgram(program);
  for (const GlesUniform& uniform : draw.uniforms) setUniform(program, uniform);
  for (GLint unit = 0; unit < std::ssize(draw.textures); ++unit) {
    bindTexture(program, unit, draw.textures[unit]);
  }
  bindTarget(draw.size);

  constexpr GLfloat kCorners[] = {-1, -1, 3, -1, -1, 3};
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, kCorners);
  glEnableVertexAttribArray(0);
  glDrawArrays(GL_TRIANGLES, 0, 3);

  frame::Image image = frame::Image::blank(ir::TextureFormat::RGBA8Unorm, draw.size);
  glReadPixels(0, 0, draw.size.width, draw.size.height, GL_RGBA, GL_UNSIGNED_BYTE,
               image.bytes.data());
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw std::runtime_error("GL error " + std::to_string(error));
  }
  return upsideDown(std::move(image));
}

}  // namespace matiz::test
