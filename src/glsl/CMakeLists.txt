matiz_library(glsl matiz_ir)
