matiz_tests(ir matiz_ir matiz_test_support)
