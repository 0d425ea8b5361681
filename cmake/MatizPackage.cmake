# `cpack` in the build folder makes a .tar.gz, and a .deb where Debian's tools are.

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(FILE_PROGRAM file)
if(DPKG_SHLIBDEPS AND FILE_PROGRAM)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)

set(CPACK_PACKAGE_CONTACT "The Matiz authors")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
string(TOLOWER "matiz-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DESCRIPTION
    "Matiz times a shader, says whether arithmetic or memory limits it, and proves a fix.
As a C++20 library it is a shader compiler with the node API of three.js's TSL.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libfmt-dev)
if(NOT MATIZ_COMPILER_ONLY)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # The drivers are loaded at run time, so dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "libvulkan1, mesa-vulkan-drivers | vulkan-icd, libegl1, libgles2")
  # To link matiz::matiz.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      "libdraco-dev, libepoxy-dev, libglm-dev, libhwy-dev, libmeshoptimizer-dev, libstb-dev, \
libtbb-dev, libtinyexr-dev, libtinyobjloader-dev, nlohmann-json3-dev, pkg-config")
endif()

include(CPack)
