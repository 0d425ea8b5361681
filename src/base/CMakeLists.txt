matiz_library(base fmt::fmt Threads::Threads)
if(NOT MATIZ_COMPILER_ONLY)
  add_subdirectory(json)
endif()
