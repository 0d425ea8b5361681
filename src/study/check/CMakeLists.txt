matiz_library(check matiz_study matiz_hoist)
