matiz_library(transform matiz_ir)
