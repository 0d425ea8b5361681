matiz_library(analysis matiz_ir)
