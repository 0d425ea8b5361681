include(MatizManual)

set(blocks "${CMAKE_CURRENT_BINARY_DIR}/blocks")
foreach(page README.md docs/install.md docs/nodes.md)
  matiz_extract_blocks(${page} cpp "${blocks}")
endforeach()
matiz_extract_blocks(docs/scene-file.md toml "${blocks}")

matiz_tests(manual END_TO_END matiz::compiler matiz_test_support)
target_include_directories(manual_tests SYSTEM PRIVATE "${blocks}")
add_dependencies(manual_tests matiz)
target_compile_definitions(manual_tests PRIVATE MATIZ_PROGRAM="$<TARGET_FILE:matiz>"
                                                MATIZ_BLOCKS="${blocks}")
