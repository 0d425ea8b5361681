matiz_library(base fmt::fmt Threads::Threads)
add_subdirectory(json)
