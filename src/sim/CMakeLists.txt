find_package(TBB REQUIRED)

add_subdirectory(memory)
add_subdirectory(raster)
add_subdirectory(shader)

matiz_library(sim matiz_sim_raster matiz_sim_shader)
file(GLOB pipeline_sources CONFIGURE_DEPENDS pipeline/*.cpp)
target_sources(matiz_sim PRIVATE ${pipeline_sources})
target_link_libraries(matiz_sim PRIVATE TBB::tbb)
matiz_optimize_exactly(matiz_sim)

