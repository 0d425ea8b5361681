find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The parser's header is slow to compile, so the commands are kept apart from it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
set_source_files_properties(arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(matiz ${sources})
target_link_libraries(matiz PRIVATE matiz_capture matiz_glsl_write matiz_report_check
                                    matiz_report_compare matiz_report_page matiz_scene_capture
                                    matiz_scene_file matiz_study matiz_wgsl
                                    CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
matiz_set_warnings(matiz)
set_source_files_properties(arguments.cpp PROPERTIES
                            COMPILE_DEFINITIONS MATIZ_VERSION="${PROJECT_VERSION}")
