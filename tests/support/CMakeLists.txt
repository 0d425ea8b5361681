matiz_library(test_support matiz_ir GTest::gmock)
target_include_directories(matiz_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(matiz_test_support PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
