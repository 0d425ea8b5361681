find_package(glm REQUIRED)
add_subdirectory(formats)

matiz_library(mesh matiz_scene)
target_link_libraries(matiz_mesh PRIVATE matiz_mesh_formats glm::glm)
