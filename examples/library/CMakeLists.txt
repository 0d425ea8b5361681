add_executable(diagnose_graph diagnose_graph.cpp)
target_link_libraries(diagnose_graph PRIVATE matiz::matiz)
matiz_set_warnings(diagnose_graph)

# It needs the compiler alone, and none of Matiz's back ends.
find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
add_executable(draw_with_gles draw_with_gles.cpp)
target_link_libraries(draw_with_gles PRIVATE matiz::compiler PkgConfig::epoxy)
matiz_set_warnings(draw_with_gles)
