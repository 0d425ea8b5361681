pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

matiz_library(scene_capture matiz_scene)
target_link_libraries(matiz_scene_capture PRIVATE matiz_json PkgConfig::libzip)
