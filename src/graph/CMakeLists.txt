matiz_library(graph matiz_hoist matiz_wgsl matiz_glsl_write)

add_subdirectory(library)
