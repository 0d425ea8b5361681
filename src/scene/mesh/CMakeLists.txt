find_package(glm REQUIRED)
add_subdirectory(formats)
add_subdirectory(shading)

matiz_library(mesh matiz_scene)
target_link_libraries(matiz_mesh PRIVATE matiz_mesh_formats matiz_mesh_shading glm::glm)
# This, the scene and the shading need each other, so a linker may have to go round three times.
set_target_properties(matiz_mesh PROPERTIES LINK_INTERFACE_MULTIPLICITY 3)
