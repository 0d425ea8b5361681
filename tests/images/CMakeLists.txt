matiz_tests(images matiz_glsl_write matiz_wgsl_read matiz_scene matiz_study matiz_test_frames)
# llvmpipe otherwise filters 8-bit texels in 8 bits, which neither a GPU nor the simulator does.
set_tests_properties(images PROPERTIES ENVIRONMENT GALLIVM_PERF=no_aos_sampling)
