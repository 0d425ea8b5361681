matiz_library(glsl matiz_emit matiz_transform)
