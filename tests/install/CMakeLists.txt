include(MatizManual)
matiz_extract_blocks(docs/install.md cmake "${CMAKE_CURRENT_BINARY_DIR}/blocks")

add_test(NAME install
         COMMAND "${CMAKE_COMMAND}" "-DBUILD=${PROJECT_BINARY_DIR}" "-DCXX=${CMAKE_CXX_COMPILER}"
                 "-DCXX_FLAGS=${CMAKE_CXX_FLAGS}" "-DGENERATOR=${CMAKE_GENERATOR}"
                 "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DBLOCKS=${CMAKE_CURRENT_BINARY_DIR}/blocks"
                 "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch"
                 -P "${CMAKE_CURRENT_SOURCE_DIR}/install_test.cmake")

# So that editors and the lint know how to read them.
foreach(program draw translate)
  add_library(install_${program} OBJECT EXCLUDE_FROM_ALL ${program}.cpp)
  target_link_libraries(install_${program} PRIVATE matiz::matiz)
endforeach()
