matiz_tests(frame matiz_test_frames)
