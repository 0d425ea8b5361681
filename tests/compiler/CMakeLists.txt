matiz_tests(compiler matiz::compiler)
