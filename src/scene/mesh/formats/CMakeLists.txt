find_package(meshoptimizer REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(tinyobjloader REQUIRED IMPORTED_TARGET tinyobjloader)

matiz_library(mesh_formats matiz_json)
target_link_libraries(
  matiz_mesh_formats PRIVATE glm::glm meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
                             PkgConfig::draco PkgConfig::tinyobjloader)
