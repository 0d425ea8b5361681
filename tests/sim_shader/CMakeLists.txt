matiz_tests(sim_shader matiz_sim matiz_test_frames PkgConfig::hwy)
