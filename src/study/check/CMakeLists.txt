matiz_library(check matiz_study matiz_hoist matiz_scene)
