matiz_tests(device matiz_test_frames)
