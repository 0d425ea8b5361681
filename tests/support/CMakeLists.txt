matiz_library(test_support matiz_ir GTest::gmock)
target_include_directories(matiz_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_options(matiz_test_support PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)

# The outside judge of pictures.
find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
target_link_libraries(matiz_test_support PUBLIC matiz_frame PRIVATE PkgConfig::epoxy)

add_subdirectory(frames)
add_subdirectory(graphs)
