matiz_tests(base matiz_base matiz_test_support)
