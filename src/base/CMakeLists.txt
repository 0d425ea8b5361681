matiz_library(base fmt::fmt)
