matiz_library(wgsl matiz_emit matiz_transform)
add_subdirectory(read)
