#include "device/gles/egl.hpp"

#include <cstdlib>

#include <dlfcn.h>
#include <epoxy/egl.h>

#include "base/error.hpp"

namespace matiz::device::gles {
namespace {

/// libepoxy aborts where a library or a function is missing, so this asks first.
bool hasDevicePlatform() {
  // Mesa warns about each GPU that belongs to another vendor's driver.
  setenv("EGL_LOG_LEVEL", "fatal", 0);
  return epoxy_has_egl() && dlopen("libGLESv2.so.2", RTLD_LAZY | RTLD_LOCAL) != nullptr &&
         epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") &&
         epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_device_base");
}

std::vector<EGLDeviceEXT> eglDevices() {
  static const bool isAvailable = hasDevicePlatform();
  EGLint count = 0;
  if (!isAvailable || eglQueryDevicesEXT(0, nullptr, &count) == EGL_FALSE || count == 0) return {};
  std::vector<EGLDeviceEXT> devices(count);
  eglQueryDevicesEXT(count, devices.data(), &count);
  devices.resize(count);
  return devices;
}

bool isSoftware(EGLDeviceEXT device) {
  const char* extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
  return extensions != nullptr && epoxy_extension_in_string(extensions, "EGL_MESA_device_software");
}

/// A display is never terminated: it is one for the whole process, whoever else uses it.
std::unique_ptr<EglContext> createContext(EGLDeviceEXT device) {
  EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
      !epoxy_has_egl_extension(display, "EGL_KHR_surfaceless_context")) {
    return nullptr;
  }
  constexpr EGLint kWanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                EGL_OPENGL_ES3_BIT, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  if (eglChooseConfig(display, kWanted, &config, 1, &count) == EGL_FALSE || count == 0) {
    return nullptr;
  }
  // Drivers give the latest version that is compatible with this one.
  constexpr EGLint kVersion[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE};
  const EGLenum hostApi = eglQueryAPI();
  eglBindAPI(EGL_OPENGL_ES_API);
  EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, kVersion);
  eglBindAPI(hostApi);
  return context == EGL_NO_CONTEXT ? nullptr : std::make_unique<EglContext>(display, context);
}

}  // namespace

std::vector<std::unique_ptr<EglContext>> EglContext::createAll(Search search) {
  std::vector<std::unique_ptr<EglContext>> contexts;
  for (EGLDeviceEXT device : eglDevices()) {
    if (search == Search::Hardware && isSoftware(device)) continue;
    if (auto context = createContext(device)) contexts.push_back(std::move(context));
  }
  return contexts;
}

EglContext::~EglContext() {
  eglDestroyContext(display_, context_);
}

EglContext::Current EglContext::enter() const {
  const Current before{eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                       eglGetCurrentSurface(EGL_READ), eglGetCurrentContext()};
  if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
    throw deviceError("the GLES context cannot be used: EGL error {:#x}", eglGetError());
  }
  return before;
}

void EglContext::leave(const Current& before) const {
  eglMakeCurrent(before.context == EGL_NO_CONTEXT ? display_ : before.display, before.draw,
                 before.read, before.context);
}

}  // namespace matiz::device::gles
