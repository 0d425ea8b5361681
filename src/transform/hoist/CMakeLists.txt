matiz_library(hoist matiz_transform)
