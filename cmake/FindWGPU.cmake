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
  add_library(WGPU::WGPU UNKNOWN IMPORTED GLOBAL)
  set_target_properties(WGPU::WGPU PROPERTIES
    IMPORTED_LOCATION "${WGPU_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${WGPU_INCLUDE_DIR}"
    INTERFACE_LINK_LIBRARIES "${CMAKE_DL_LIBS}")
endif()
