cmake_minimum_required(VERSION 3.21)
project(matiz VERSION 0.1.0 DESCRIPTION "Says why a GPU pass is slow" LANGUAGES CXX)

option(MATIZ_COMPILER_ONLY "Build only matiz::compiler, which needs fmt and no more" OFF)
option(MATIZ_BUILD_TESTS "Build the tests" OFF)
option(MATIZ_BUILD_BENCH "Build the benchmarks" OFF)
option(MATIZ_BUILD_FUZZERS "Build the libFuzzer targets; fuzz/run does" OFF)
option(MATIZ_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
  endif()
else()
  # A parent builds only what it links.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
  # project() gives our version to a parent that has none.
  if(NOT ${CMAKE_PROJECT_NAME}_VERSION)
    foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
      unset(CMAKE_PROJECT_VERSION${part} CACHE)
    endforeach()
  endif()
endif()

list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(MatizEmbed)
include(MatizTargets)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# In dependency order: a folder uses only those before it.
foreach(folder base ir analysis transform emit glsl wgsl graph compiler frame scene sim device
               variant study report capture api cli)
  add_subdirectory(src/${folder})
  if(folder STREQUAL "compiler" AND MATIZ_COMPILER_ONLY)
    break()
  elseif(folder STREQUAL "api" AND NOT PROJECT_IS_TOP_LEVEL)
    break()
  endif()
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(MatizInstall)
  include(MatizPackage)
endif()

if(MATIZ_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(MATIZ_BUILD_BENCH)
  add_subdirectory(bench)
endif()

if(MATIZ_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
