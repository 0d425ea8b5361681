matiz_library(test_graphs matiz_graph)
target_include_directories(matiz_test_graphs PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(matiz_test_graphs PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
