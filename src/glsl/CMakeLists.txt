matiz_library(glsl matiz_emit matiz_transform)
add_subdirectory(write)
