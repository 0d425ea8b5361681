find_package(nlohmann_json REQUIRED)

add_library(faulty_driver MODULE driver/faulty_driver.cpp)
matiz_set_warnings(faulty_driver)

matiz_tests(cli END_TO_END matiz_scene matiz_test_support nlohmann_json::nlohmann_json)
add_dependencies(cli_tests matiz faulty_driver)
target_compile_definitions(cli_tests PRIVATE MATIZ_PROGRAM="$<TARGET_FILE:matiz>"
                                             MATIZ_FAULTY_DRIVER="$<TARGET_FILE:faulty_driver>")
