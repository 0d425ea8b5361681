matiz_library(device matiz_frame)

target_sources(matiz_device PRIVATE sim/sim_device.cpp)
target_link_libraries(matiz_device PRIVATE matiz_sim)

find_package(WGPU)
if(WGPU_FOUND)
  file(GLOB webgpu_sources CONFIGURE_DEPENDS webgpu/*.cpp)
  target_sources(matiz_device PRIVATE ${webgpu_sources})
  target_link_libraries(matiz_device PRIVATE matiz_wgsl WGPU::WGPU)
  target_compile_definitions(matiz_device PRIVATE MATIZ_HAS_WGPU)
endif()

find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(epoxy IMPORTED_TARGET epoxy)
endif()
if(epoxy_FOUND AND EXISTS "${epoxy_INCLUDEDIR}/epoxy/egl.h")
  file(GLOB gles_sources CONFIGURE_DEPENDS gles/*.cpp)
  target_sources(matiz_device PRIVATE ${gles_sources})
  target_link_libraries(matiz_device PRIVATE matiz_glsl_write PkgConfig::epoxy ${CMAKE_DL_LIBS})
  # X11's headers define None and Always.
  target_compile_definitions(matiz_device PRIVATE MATIZ_HAS_GLES EGL_NO_X11)
endif()
