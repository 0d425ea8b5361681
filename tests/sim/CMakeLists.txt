matiz_tests(sim matiz_sim matiz_test_frames)
