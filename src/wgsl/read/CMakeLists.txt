matiz_library(wgsl_read matiz_wgsl)
