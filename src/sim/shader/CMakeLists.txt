add_subdirectory(lower)
add_subdirectory(passes)
add_subdirectory(kernels)
matiz_library(sim_shader matiz_sim_shader_lower matiz_sim_shader_passes matiz_sim_shader_kernels
              matiz_transform)
matiz_optimize_exactly(matiz_sim_shader)
