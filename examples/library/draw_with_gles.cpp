// Draws a lit sphere with plain EGL and GLES 3, as an engine would. All that it takes from Matiz is
// what build() returns: two sources, and where their inputs go.
//
//   draw_with_gles sphere.ppm

#include <array>
#include <cmath>
#include <fstream>
#include <iostream>
#include <numbers>
#include <stdexcept>

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <matiz/material.hpp>

namespace {

using namespace matiz::tsl;

constexpr int kSide = 256;

RenderProgram stripedBall() {
  const Node stripes = smoothstep(-0.1, 0.1, sin(positionLocal.y() * uniform("stripes", 14)));
  RenderProgram ball = program(MeshStandardNodeMaterial{
      .colorNode = mix(color(0xc03020), color(0xf0c060), stripes),
      .metalnessNode = stripes,
      .roughnessNode = 0.4,
      .lights = {DirectionalLight{.intensity = 3, .direction = vec3(1, -1, -1)},
                 HemisphereLight{.color = color(0xa0c0ff)}}});
  ball.colors[0] = renderOutput(ball.colors[0], ToneMapping::Neutral);
  return ball;
}

/// A context with no window, and a target to draw into.
void openGles() {
  EGLDeviceEXT device = nullptr;
  EGLint devices = 0;
  eglQueryDevicesEXT(1, &device, &devices);
  EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  eglInitialize(display, nullptr, nullptr);
  constexpr std::array<EGLint, 3> kVersion{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, nullptr, kVersion.data());
  if (context == EGL_NO_CONTEXT) throw std::runtime_error("there is no EGL device with GLES 3");
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);

  GLuint target = 0;
  glGenRenderbuffers(1, &target);
  glBindRenderbuffer(GL_RENDERBUFFER, target);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, kSide, kSide);
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
  glViewport(0, 0, kSide, kSide);
}

GLuint link(const Shader& shader) {
  const GLuint linked = glCreateProgram();
  const auto attach = [&](GLenum stage, const char* source) {
    const GLuint object = glCreateShader(stage);
    glShaderSource(object, 1, &source, nullptr);
    glCompileShader(object);
    glAttachShader(linked, object);
  };
  attach(GL_VERTEX_SHADER, shader.vertex.c_str());
  attach(GL_FRAGMENT_SHADER, shader.fragment.c_str());
  glLinkProgram(linked);
  GLint isLinked = 0;
  glGetProgramiv(linked, GL_LINK_STATUS, &isLinked);
  if (isLinked == 0) throw std::runtime_error("the driver refused the shaders");
  return linked;
}

/// The graph's defaults, and a camera three units from the origin.
void setUniforms(GLuint linked, const Shader& shader) {
  std::map<std::string, std::vector<double>> values = shader.defaults.values;
  values["modelMatrix"] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
  values["viewMatrix"] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -3, 1};
  values["modelViewMatrix"] = values["viewMatrix"];
  values["normalMatrix"] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  values["projectionMatrix"] = {2.5, 0, 0, 0, 0, 2.5, 0, 0, 0, 0, -1, -1, 0, 0, -0.1, 0};

  for (const matiz::Reflection::Resource& buffer : shader.reflection.resources) {
    for (const matiz::Reflection::Field& field : buffer.fields) {
      const GLint place = glGetUniformLocation(linked, field.writtenName.c_str());
      const std::vector<double>& value = values.at(field.name);
      const std::vector<float> floats(value.begin(), value.end());
      if (field.type == "float") glUniform1fv(place, 1, floats.data());
      if (field.type == "mat3") glUniformMatrix3fv(place, 1, GL_FALSE, floats.data());
      if (field.type == "mat4") glUniformMatrix4fv(place, 1, GL_FALSE, floats.data());
    }
  }
}

/// One strip that winds from pole to pole.
std::vector<std::array<float, 3>> unitSphere() {
  constexpr int kSteps = 48;
  constexpr float kStep = std::numbers::pi_v<float> / kSteps;
  std::vector<std::array<float, 3>> points;
  for (int step = 0; step <= 2 * kSteps * kSteps; ++step) {
    const int ring = step / (2 * kSteps);
    const float around = kStep * static_cast<float>(step);
    for (const int edge : {ring, std::min(ring + 1, kSteps)}) {
      const float down = kStep * static_cast<float>(edge);
      const float radius = std::sin(down);
      points.push_back({radius * std::sin(around), std::cos(down), radius * std::cos(around)});
    }
  }
  return points;
}

void drawSphere(const Shader& shader) {
  const std::vector<std::array<float, 3>> points = unitSphere();
  for (const matiz::Reflection::EntryPoint& entry : shader.reflection.entryPoints) {
    if (entry.stage != matiz::Stage::Vertex) continue;
    // On a unit sphere, `position` and `normal` are the same.
    for (const matiz::Reflection::Location& attribute : entry.inputs) {
      glEnableVertexAttribArray(attribute.location);
      glVertexAttribPointer(attribute.location, 3, GL_FLOAT, GL_FALSE, 0, points.data());
    }
  }
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_CULL_FACE);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, static_cast<GLsizei>(points.size()));
}

void savePpm(const char* path) {
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << kSide << ' ' << kSide << "\n255\n";
  std::array<std::array<char, 4>, kSide> row{};
  for (int y = kSide - 1; y >= 0; --y) {
    glReadPixels(0, y, kSide, 1, GL_RGBA, GL_UNSIGNED_BYTE, row.data());
    for (const auto& pixel : row) file.write(pixel.data(), 3);
  }
  if (!file.flush()) throw std::runtime_error(std::string("cannot write ") + path);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: draw_with_gles FILE.ppm");
  const Shader shader = build(stripedBall(), {.language = Language::Glsl});
  openGles();
  const GLuint linked = link(shader);
  glUseProgram(linked);
  setUniforms(linked, shader);
  drawSphere(shader);
  savePpm(argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
