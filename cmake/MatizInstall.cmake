# What `cmake --install` puts where. docs/install.md lists it.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The parts of the library, and wgpu-native, stay out of the way of other packages.
set(private_dir "${CMAKE_INSTALL_LIBDIR}/matiz")
set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/matiz")

# Installs TARGET and those of our libraries that it links, but for any that are installed already.
function(matiz_install_library target export)
  get_target_property(is_installed ${target} MATIZ_IS_INSTALLED)
  if(is_installed)
    return()
  endif()
  set_target_properties(${target} PROPERTIES MATIZ_IS_INSTALLED ON)
  install(TARGETS ${target} EXPORT ${export} ARCHIVE DESTINATION "${private_dir}"
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  get_target_property(links ${target} LINK_LIBRARIES)
  list(FILTER links INCLUDE REGEX "^matiz_")
  foreach(link ${links})
    matiz_install_library(${link} ${export})
  endforeach()
endfunction()

function(matiz_install_completion shell folder name)
  set(script "${PROJECT_BINARY_DIR}/completion/${name}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/completion")
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:matiz>]] completion ${shell}
                                OUTPUT_FILE [[${script}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${script}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}")
endfunction()

# They are looked for in the root of wgpu-native, and where conda keeps them: in its package cache.
function(matiz_install_wgpu_licences)
  cmake_path(GET WGPU_LIBRARY PARENT_PATH lib)
  cmake_path(GET lib PARENT_PATH root)
  file(GLOB licences "${root}/LICENSE*")
  file(GLOB records "${root}/conda-meta/wgpu-native-*.json")
  foreach(record ${records})
    file(READ "${record}" json)
    string(JSON package ERROR_VARIABLE ignored GET "${json}" extracted_package_dir)
    file(GLOB licences "${package}/info/licenses/*")
  endforeach()
  if(NOT licences)
    install(CODE "message(WARNING [[wgpu-native is installed without its licence notices. \
To pass it on, put them in ${root} as LICENSE*, and configure again]])")
  endif()
  file(COPY ${licences} DESTINATION "${PROJECT_BINARY_DIR}/wgpu-native")
  install(DIRECTORY "${PROJECT_BINARY_DIR}/wgpu-native" DESTINATION "${CMAKE_INSTALL_DOCDIR}"
          OPTIONAL)
endfunction()

matiz_install_library(matiz_compiler matiz-compiler)
install(EXPORT matiz-compiler NAMESPACE matiz:: DESTINATION "${config_dir}")
install(DIRECTORY include/matiz TYPE INCLUDE PATTERN device.hpp EXCLUDE)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

if(NOT MATIZ_COMPILER_ONLY)
  matiz_install_library(matiz_api matiz-device)
  install(EXPORT matiz-device NAMESPACE matiz:: DESTINATION "${config_dir}")
  install(FILES include/matiz/device.hpp DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/matiz")
  get_target_property(device_links matiz_device LINK_LIBRARIES)

  install(TARGETS matiz)
  matiz_install_completion(bash bash-completion/completions matiz)
  matiz_install_completion(fish fish/vendor_completions.d matiz.fish)
  matiz_install_completion(zsh zsh/vendor-completions _matiz)
endif()

set(has_gles OFF)
if(PkgConfig::epoxy IN_LIST device_links)
  set(has_gles ON)
endif()

set(wgpu_file "")
if(WGPU::WGPU IN_LIST device_links)
  cmake_path(GET WGPU_LIBRARY FILENAME wgpu_file)
  install(FILES "$<TARGET_FILE:WGPU::WGPU>" DESTINATION "${private_dir}")
  matiz_install_wgpu_licences()
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(matiz PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}/matiz")
endif()

configure_package_config_file(cmake/matiz-config.cmake.in package/matiz-config.cmake
                              INSTALL_DESTINATION "${config_dir}" PATH_VARS private_dir)
write_basic_package_version_file(package/matiz-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/matiz-config.cmake"
              "${PROJECT_BINARY_DIR}/package/matiz-config-version.cmake"
        DESTINATION "${config_dir}")
