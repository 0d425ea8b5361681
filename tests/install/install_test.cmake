# Installs the build, moves it, and uses it as a stranger would.

function(expect_output pattern)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${SCRATCH}" RESULT_VARIABLE code
                  OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT code EQUAL 0 OR NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "'${ARGN}' gave ${code}, and should print '${pattern}':\n${output}")
  endif()
endfunction()

file(REMOVE_RECURSE "${SCRATCH}")
file(MAKE_DIRECTORY "${SCRATCH}")
expect_output("bin/matiz" "${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${SCRATCH}/first")
set(prefix "${SCRATCH}/moved here")
file(RENAME "${SCRATCH}/first" "${prefix}")

expect_output("\"fragments\":64," "${prefix}/bin/matiz" count --size 8x8 --json
              "${prefix}/share/doc/matiz/examples/fill.glsl")
expect_output("complete -F _matiz matiz" "${CMAKE_COMMAND}" -E cat
              "${prefix}/share/bash-completion/completions/matiz")

set(options -G "${GENERATOR}" "-DCMAKE_PREFIX_PATH=${prefix}" "-DCMAKE_CXX_COMPILER=${CXX}"
            "-DCMAKE_CXX_FLAGS=${CXX_FLAGS}")

# The two projects of docs/install.md. The second would compile Matiz again, so it is only configured.
foreach(number 1 2)
  configure_file("${BLOCKS}/install-${number}.cmake" "${SCRATCH}/${number}/CMakeLists.txt" COPYONLY)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/translate.cpp" "${SCRATCH}/${number}/main.cpp" COPYONLY)
  expect_output("Generating done" "${CMAKE_COMMAND}" -S ${number} -B ${number}/build ${options}
                "-DMATIZ_URL=${SOURCE}" "-DFETCHCONTENT_SOURCE_DIR_MATIZ=${SOURCE}")
endforeach()
expect_output("" "${CMAKE_COMMAND}" --build 1/build)
expect_output("@fragment.*#version 300 es" 1/build/waves)

set(configure "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_LIST_DIR}/project" -B project ${options})
expect_output("Generating done" ${configure})
expect_output("" "${CMAKE_COMMAND}" --build project)
expect_output("^64 128 191 255\n$" project/draw)

# The compiler is still found where the libraries of the back ends are not.
expect_output("matiz::matiz needs TBB.*Generating done" ${configure}
              -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON)

file(REMOVE_RECURSE "${SCRATCH}")
