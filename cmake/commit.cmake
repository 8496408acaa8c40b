# Gives a target the string `sph_commit`. Each build runs this file as a script, which rewrites one small source if the
# commit has changed.

if(CMAKE_SCRIPT_MODE_FILE)
  cmake_minimum_required(VERSION 3.21)
  # The folders are named, so that a tarball unpacked inside another repository does not take that one's commit.
  execute_process(COMMAND git --git-dir=.git --work-tree=. describe --always --dirty --abbrev=40 --exclude=*
                  WORKING_DIRECTORY ${ROOT} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  file(CONFIGURE OUTPUT ${SOURCE} CONTENT "const char sph_commit[] = \"@commit@\";\n")
  return()
endif()

function(add_commit target)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/commit.c)
  add_custom_target(sph_commit BYPRODUCTS ${source} VERBATIM
                    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DSOURCE=${source}
                            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  add_dependencies(${target} sph_commit)
  target_sources(${target} PRIVATE ${source})
endfunction()
