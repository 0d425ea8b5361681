find_package(meshoptimizer REQUIRED)

matiz_library(adjust matiz_scene)
target_link_libraries(matiz_adjust PRIVATE meshoptimizer::meshoptimizer)
