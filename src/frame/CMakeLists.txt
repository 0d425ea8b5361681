matiz_library(frame matiz_ir)
