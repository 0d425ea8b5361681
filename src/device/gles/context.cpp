#include "device/gles/context.hpp"

#include <epoxy/gl.h>

namespace matiz::device::gles {
namespace {

std::string driverString(GLenum name) {
  const GLubyte* text = glGetString(name);
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

/// Whether it has what ES 3.2 took over from GL_EXT_`name` and GL_OES_`name`.
bool hasFromEs32(std::string_view name) {
  return epoxy_gl_version() >= 32 ||
         epoxy_has_gl_extension(fmt::format("GL_EXT_{}", name).c_str()) ||
         epoxy_has_gl_extension(fmt::format("GL_OES_{}", name).c_str());
}

bool hasTimestamps() {
  if (!epoxy_has_gl_extension("GL_EXT_disjoint_timer_query")) return false;
  GLint bits = 0;
  glGetQueryivEXT(GL_TIMESTAMP_EXT, GL_QUERY_COUNTER_BITS_EXT, &bits);
  return bits > 0;
}

DeviceInfo describeDevice() {
  constexpr std::string_view kPrefix = "OpenGL ES 3.x ";
  const std::string name = driverString(GL_RENDERER);
  const std::string version = driverString(GL_VERSION);
  return {.name = name,
          .backend = Backend::Gles,
          .api = version.substr(0, kPrefix.size() - 1),
          .driver = version.substr(std::min(kPrefix.size(), version.size())),
          .software = isSoftwareName(name),
          .hasTimestamps = hasTimestamps(),
          .filtersFloat32 = epoxy_has_gl_extension("GL_OES_texture_float_linear")};
}

std::string_view explain(GLenum error) {
  switch (error) {
    case GL_OUT_OF_MEMORY: return "it is out of memory";
    case GL_CONTEXT_LOST: return "the device was lost";
    case GL_INVALID_VALUE: return "a size or an offset is beyond its limits";
    case GL_INVALID_FRAMEBUFFER_OPERATION: return "it cannot draw to that format";
    default: return "the driver refused";
  }
}

}  // namespace

Context::Context(std::unique_ptr<EglContext> egl) : egl_(std::move(egl)) {
  const Lock lock(*this);
  info_ = describeDevice();
  features_ = {.es31 = epoxy_gl_version() >= 31,
               .baseVertex = hasFromEs32("draw_elements_base_vertex"),
               .copyImage = hasFromEs32("copy_image"),
               .blendByAttachment = hasFromEs32("draw_buffers_indexed"),
               .anisotropy = epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"),
               .biasClamp = epoxy_has_gl_extension("GL_EXT_polygon_offset_clamp"),
               .fractionalViewport = epoxy_has_gl_extension("GL_OES_viewport_array")};
  if (epoxy_has_gl_extension("GL_KHR_parallel_shader_compile")) {
    glMaxShaderCompilerThreadsKHR(UINT32_MAX);
  }
  glDisable(GL_DITHER);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
}

void Context::check(std::string_view doing) const {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  // A driver may keep a flag for each kind of error, and a lost one never lowers its own.
  constexpr int kKindsOfError = 8;
  for (int i = 0; i < kKindsOfError; ++i) glGetError();
  throw deviceError("{} could not {}: {} (GL error {:#x})", info_.name, doing, explain(error),
                    error);
}

Error unsupported(std::string_view what) {
  return inputError("the GLES back end does not support {}; use WebGPU (--backend webgpu)", what);
}

}  // namespace matiz::device::gles
