find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

matiz_tests(capture END_TO_END matiz_capture matiz_report matiz_scene_capture matiz_test_support
            nlohmann_json::nlohmann_json PkgConfig::libzip)
target_sources(capture_tests PRIVATE ../cli/program.cpp)
add_dependencies(capture_tests matiz faulty_driver)
target_compile_definitions(capture_tests PRIVATE MATIZ_PROGRAM="$<TARGET_FILE:matiz>"
                                                 MATIZ_FAULTY_DRIVER="$<TARGET_FILE:faulty_driver>")
