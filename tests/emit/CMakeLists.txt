matiz_tests(emit matiz_emit matiz_test_support)
