<<<<<<< Updated upstream
matiz_tests(images matiz_glsl_write matiz_wgsl_read matiz_scene matiz_test_frames)
=======
matiz_tests(images matiz_scene matiz_study matiz_test_frames)
>>>>>>> Stashed changes
