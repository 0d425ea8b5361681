matiz_tests(tsl END_TO_END matiz_api matiz_test_frames)
