find_package(TBB REQUIRED)

add_subdirectory(memory)
add_subdirectory(raster)

matiz_library(sim matiz_sim_raster)
file(GLOB pipeline_sources CONFIGURE_DEPENDS pipeline/*.cpp)
target_sources(matiz_sim PRIVATE ${pipeline_sources})
target_link_libraries(matiz_sim PRIVATE TBB::tbb)
matiz_optimize_exactly(matiz_sim)

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/shader/CMakeLists.txt")
  add_subdirectory(shader)
  target_link_libraries(matiz_sim PUBLIC matiz_sim_shader)
endif()
