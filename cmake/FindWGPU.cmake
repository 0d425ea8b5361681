# Finds wgpu-native in $WGPU_ROOT or else in .deps/wgpu, and defines WGPU::WGPU.
# conda-forge puts the headers in include/, and upstream's releases in include/webgpu/.

set(wgpu_roots ${WGPU_ROOT} $ENV{WGPU_ROOT} "${PROJECT_SOURCE_DIR}/.deps/wgpu")
find_path(WGPU_INCLUDE_DIR wgpu.h PATHS ${wgpu_roots} PATH_SUFFIXES include include/webgpu
          NO_DEFAULT_PATH)
find_library(WGPU_LIBRARY wgpu_native PATHS ${wgpu_roots} PATH_SUFFIXES lib NO_DEFAULT_PATH)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(WGPU REQUIRED_VARS WGPU_LIBRARY WGPU_INCLUDE_DIR)
mark_as_advanced(WGPU_INCLUDE_DIR WGPU_LIBRARY)

if(WGPU_FOUND AND NOT TARGET WGPU::WGPU)
  if(WGPU_LIBRARY MATCHES "\\.so$")
    # The library has no soname, so linking it by path would tie the programs to that path, and
    # linking it by name would bring in conda's libstdc++ from the same folder. With a copy beside
    # them, the programs' folder can move to another machine.
    set(wgpu_copy "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/libwgpu_native.so")
    configure_file("${WGPU_LIBRARY}" "${wgpu_copy}" COPYONLY)
    add_library(WGPU::WGPU SHARED IMPORTED GLOBAL)
    set_target_properties(WGPU::WGPU PROPERTIES IMPORTED_LOCATION "${wgpu_copy}"
                                                IMPORTED_NO_SONAME ON)
  else()
    add_library(WGPU::WGPU UNKNOWN IMPORTED GLOBAL)
    set_target_properties(WGPU::WGPU PROPERTIES IMPORTED_LOCATION "${WGPU_LIBRARY}")
  endif()
  target_include_directories(WGPU::WGPU INTERFACE "${WGPU_INCLUDE_DIR}")
endif()
