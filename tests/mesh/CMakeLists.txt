find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)

matiz_tests(mesh matiz_scene matiz_mesh matiz_test_frames meshoptimizer::meshoptimizer
            nlohmann_json::nlohmann_json PkgConfig::draco)
