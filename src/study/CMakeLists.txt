matiz_library(study matiz_device matiz_variant)
