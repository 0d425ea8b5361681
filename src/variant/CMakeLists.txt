matiz_library(variant matiz_frame matiz_transform matiz_wgsl)
add_subdirectory(rewrite)
