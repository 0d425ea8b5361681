matiz_tests(images matiz_glsl_write matiz_wgsl_read matiz_scene matiz_study matiz_test_frames)

# Left to itself, llvmpipe filters 8-bit texels in 8 bits, which neither a GPU nor the simulator does.
set(simulated "Shadertoy.*/sim")
set_tests_properties(images PROPERTIES ENVIRONMENT "GTEST_FILTER=-${simulated}")
add_test(NAME images_simulated COMMAND images_tests --gtest_brief=1 "--gtest_filter=${simulated}"
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(images_simulated PROPERTIES
                     ENVIRONMENT "GALLIVM_PERF=no_aos_sampling;MESA_SHADER_CACHE_DISABLE=true")
