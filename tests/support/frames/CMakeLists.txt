# Apart from the rest, so that only the tests that run frames wait for a back end to build.
matiz_library(test_frames matiz_test_support matiz_device matiz_scene)
target_compile_options(matiz_test_frames PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
