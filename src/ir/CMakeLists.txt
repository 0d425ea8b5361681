matiz_library(ir matiz_base)
