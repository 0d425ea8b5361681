matiz_tests(tsl matiz_api matiz_test_frames)
