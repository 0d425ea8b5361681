find_package(PkgConfig REQUIRED)
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)

matiz_library(scene_file matiz_adjust matiz_scene matiz_mesh)
target_link_libraries(matiz_scene_file PRIVATE PkgConfig::tomlplusplus)
# The header of toml++ is slow to compile, and the one file that needs it seldom changes.
set_source_files_properties(toml.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
