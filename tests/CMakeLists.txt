find_package(GTest REQUIRED)

add_custom_target(unit_tests)
add_subdirectory(support)

# Each other folder is one test program, run from the project's root.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER lists EXCLUDE REGEX "/support/CMakeLists.txt$")
foreach(list ${lists})
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
