add_subdirectory("${PROJECT_SOURCE_DIR}/examples/library" examples)

matiz_tests(api END_TO_END matiz::matiz matiz_test_frames)
add_dependencies(api_tests diagnose_graph draw_with_gles)
target_compile_definitions(api_tests PRIVATE MATIZ_DIAGNOSE_GRAPH="$<TARGET_FILE:diagnose_graph>"
                                             MATIZ_DRAW_WITH_GLES="$<TARGET_FILE:draw_with_gles>")
