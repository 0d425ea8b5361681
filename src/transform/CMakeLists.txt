matiz_library(transform matiz_analysis)
add_subdirectory(hoist)
