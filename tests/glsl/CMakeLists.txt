matiz_tests(glsl matiz_glsl matiz_test_support)
