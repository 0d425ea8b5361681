# matiz_embed(TARGET FUNCTION FOLDER) compiles the files under FOLDER into TARGET. It defines
#
#   std::span<const matiz::EmbeddedFile> FUNCTION();
#
# which the target declares in a header of its own. FUNCTION is qualified, as in
# matiz::report::pageFiles. The files are sorted by name; see src/base/embedded.hpp.
function(matiz_embed target function folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.js" "${folder}/*.css" "${folder}/*.html")
  string(MAKE_C_IDENTIFIER "${function}" stem)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp")
  add_custom_command(
    OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DFOLDER=${folder}" "-DFILES=${files}"
            "-DOUTPUT=${source}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${folder}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
  # A change to a script then compiles only this.
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  string(REGEX MATCH "^(.*)::([^:]+)$" _ "${FUNCTION}")
  set(namespace "${CMAKE_MATCH_1}")
  set(function "${CMAKE_MATCH_2}")
  # Short pieces of escaped bytes suit every compiler, whatever the files hold.
  string(REPEAT "...." 64 piece)
  foreach(file ${FILES})
    file(RELATIVE_PATH name "${FOLDER}" "${file}")
    file(SIZE "${file}" size)
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(REGEX REPLACE "(${piece})" "\\1\"\n\"" bytes "${bytes}")
    string(APPEND entries "{\"${name}\", {\n\"${bytes}\", ${size}}},\n")
  endforeach()
  file(WRITE "${OUTPUT}"
       "#include \"base/embedded.hpp\"\n"
       "namespace ${namespace} {\n"
       "std::span<const matiz::EmbeddedFile> ${function}() {\n"
       "static constexpr matiz::EmbeddedFile kFiles[] = {\n${entries}};\n"
       "return kFiles;\n}\n}\n")
endif()
