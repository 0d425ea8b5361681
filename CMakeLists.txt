cmake_minimum_required(VERSION 3.21)
project(matiz VERSION 0.1.0 DESCRIPTION "Says why a GPU pass is slow" LANGUAGES CXX)

option(MATIZ_BUILD_TESTS "Build the tests" OFF)
option(MATIZ_BUILD_BENCH "Build the benchmarks" OFF)
option(MATIZ_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(MatizEmbed)
include(MatizTargets)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# In dependency order: a folder uses only those before it.
foreach(folder base ir analysis transform emit glsl wgsl graph frame scene sim device variant study
               report capture api cli)
  if(EXISTS "${PROJECT_SOURCE_DIR}/src/${folder}/CMakeLists.txt")
    add_subdirectory(src/${folder})
  endif()
endforeach()

if(MATIZ_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(MATIZ_BUILD_BENCH)
  add_subdirectory(bench)
endif()
