# The settings that all of the project's targets share.

function(matiz_set_warnings target)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Designated initialisers leave fields at their defaults on purpose.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                                             $<$<BOOL:${MATIZ_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports overlapping copies inside std::string's operator+ (GCC bug 105329).
    target_compile_options(${target} PRIVATE -Wno-restrict)
    # Its optimiser lets inlined initializer lists share a stack slot and then reorders their loads
    # and stores, which gave wrong enum values. It also doubts that engaged optionals are set.
    target_compile_options(${target} PRIVATE
                           "$<$<NOT:$<CONFIG:Debug>>:-fstack-reuse=none;-Wno-maybe-uninitialized>")
  endif()
endfunction()

# matiz_library(NAME [DEPENDENCY...]) makes matiz_NAME from the sources of the current folder.
function(matiz_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(matiz_${name} STATIC ${sources})
  # Only the project's own programs see the headers in src.
  set(src_scope PRIVATE)
  if(PROJECT_IS_TOP_LEVEL)
    set(src_scope PUBLIC)
  endif()
  target_include_directories(matiz_${name} ${src_scope} "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>"
                                           PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(matiz_${name} PUBLIC ${ARGN})
  matiz_set_warnings(matiz_${name})
endfunction()

# matiz_publish(TARGET NAME) lets other projects link TARGET as matiz::NAME.
function(matiz_publish target name)
  add_library(matiz::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} INTERFACE cxx_std_20)
endfunction()

# matiz_tests(NAME [END_TO_END] [DEPENDENCY...]) makes the program NAME_tests from the current folder.
# Unless it is END_TO_END, it has the label `unit`, and the target unit_tests builds it.
function(matiz_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg END_TO_END "" "")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_include_directories(${name}_tests PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  # Test bodies gain nothing from the optimiser, and it triples their build time.
  target_compile_options(${name}_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
  target_link_libraries(${name}_tests PRIVATE ${arg_UNPARSED_ARGUMENTS} GTest::gmock GTest::gtest_main)
  matiz_set_warnings(${name}_tests)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  if(NOT arg_END_TO_END)
    set_tests_properties(${name} PROPERTIES LABELS unit)
    add_dependencies(unit_tests ${name}_tests)
  endif()
endfunction()

# For the simulator, which is too slow even for tests unless it is optimised. Its results must not
# depend on the instruction set, so the compiler may fuse nothing by itself.
function(matiz_optimize_exactly target)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -O2 -ffp-contract=off)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # As in matiz_set_warnings, for any optimised build.
    target_compile_options(${target} PRIVATE -fstack-reuse=none -Wno-maybe-uninitialized)
  endif()
endfunction()
