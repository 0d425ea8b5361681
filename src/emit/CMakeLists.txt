matiz_library(emit matiz_ir)
