add_executable(bench_graph main.cpp)
target_link_libraries(bench_graph PRIVATE matiz_graph fmt::fmt)
target_compile_definitions(bench_graph PRIVATE MATIZ_THREE="${CMAKE_CURRENT_SOURCE_DIR}/three.mjs")
matiz_set_warnings(bench_graph)
