find_package(nlohmann_json REQUIRED)
find_package(tinyexr REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

matiz_library(scene matiz_frame matiz_glsl matiz_transform matiz_wgsl_read)
target_link_libraries(matiz_scene PRIVATE matiz_json tinyexr::tinyexr PkgConfig::stb)

add_subdirectory(mesh)
target_link_libraries(matiz_scene PRIVATE matiz_compiler matiz_mesh)
add_subdirectory(adjust)
add_subdirectory(file)
add_subdirectory(capture)
