# matiz_extract_blocks(PAGE LANGUAGE FOLDER) writes each fenced block of that language in a Markdown
# page to FOLDER/STEM-N.LANGUAGE, from N = 1, so that tests can run what the manual shows.
function(matiz_extract_blocks page language folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${page}")
  file(READ "${PROJECT_SOURCE_DIR}/${page}" rest)
  get_filename_component(stem "${page}" NAME_WE)
  set(number 0)
  while(rest MATCHES "```${language}\n([^`]*)```(.*)")
    set(block "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
    math(EXPR number "${number} + 1")
    file(CONFIGURE OUTPUT "${folder}/${stem}-${number}.${language}" CONTENT "@block@" @ONLY)
  endwhile()
endfunction()
