# The peers come from Debian's glslang-dev, spirv-tools and libspirv-cross-c-shared-dev.
find_package(PkgConfig REQUIRED)
pkg_check_modules(peers REQUIRED IMPORTED_TARGET spirv glslang SPIRV-Tools spirv-cross-c-shared)

add_executable(bench_compile compile.cpp)
target_link_libraries(bench_compile PRIVATE matiz_glsl_write matiz_wgsl PkgConfig::peers
                                            glslang-default-resource-limits Threads::Threads)
matiz_set_warnings(bench_compile)

add_executable(bench_fragments fragments.cpp)
target_link_libraries(bench_fragments PRIVATE matiz_device matiz_scene matiz_sim)
matiz_set_warnings(bench_fragments)

add_subdirectory(graph)
