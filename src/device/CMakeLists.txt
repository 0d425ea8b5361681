matiz_library(device matiz_frame)

find_package(WGPU)
if(WGPU_FOUND)
  file(GLOB webgpu_sources CONFIGURE_DEPENDS webgpu/*.cpp)
  target_sources(matiz_device PRIVATE ${webgpu_sources})
  target_link_libraries(matiz_device PRIVATE matiz_wgsl WGPU::WGPU)
  target_compile_definitions(matiz_device PRIVATE MATIZ_HAS_WGPU)
endif()
